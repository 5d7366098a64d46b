/* A queue's tail points at its head member, and then at an item's link. */
#include "../markers.h"
struct item { struct item *next; double cost; };
struct queue { long length; struct item *first, **last; };
__attribute__((noinline)) void push(struct queue *q, struct item *i) { *q->last = i; q->last = &i->next; q->length++; }
int main(int argc, char **argv) {
  struct queue q = {0, 0, &q.first};
  struct item a = {0, argc};
  push(&q, &a);
  TYPESAFE(&q);
  TYPESAFE(&a);
  return q.first->cost > 5;
}
