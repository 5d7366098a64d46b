/* An object is on two intrusive lists, at two offsets. */
#include <stddef.h>
#include "../markers.h"

#define OWNER(p, member) ((struct task *)((char *)(p) - offsetof(struct task, member)))
struct link { struct link *next; };
struct task { int *name; struct link all; double cost; struct link ready; };
KEEP void push(struct link *head, struct link *l) { l->next = head->next; head->next = l; }
KEEP int *first_ready(struct link *head) { return OWNER(head->next, ready)->name; }
int main(void) {
  int x;
  struct task t = {&x};
  struct link all = {0}, ready = {0};
  push(&all, &t.all), push(&ready, &t.ready);
  USE(double, &OWNER(all.next, all)->cost);
  MAYALIAS(first_ready(&ready), &x);
  MAYALIAS(OWNER(all.next, all), OWNER(ready.next, ready));
  TYPESAFE(&t);
}
