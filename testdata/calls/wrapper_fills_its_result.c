/* A wrapper's result points to more fresh memory, to itself and to an argument. */
#include <stdlib.h>
#include "../markers.h"

struct list { struct list *next; int **items; int *owner; };
KEEP struct list *make(int *owner) {
  struct list *l = malloc(sizeof *l);
  l->next = l, l->items = calloc(4, 8), l->owner = owner;
  return l;
}
int main(void) {
  int x, y;
  struct list *a = make(&x), *b = make(&y);
  a->next->items[1] = &y;
  MAYALIAS(a->next, a);
  MAYALIAS(a->items[1], &y);
  MAYALIAS(b->next->owner, &y);
  NOALIAS(a->items, b->items);
}
