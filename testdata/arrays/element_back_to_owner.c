/* An element knows its index, and finds the structure that holds its array. */
#include <stddef.h>
#include "../markers.h"

struct slot { long index; };
struct table { int *owner; struct slot slots[4]; double after; };
KEEP int *owner(struct slot *s) {
  return ((struct table *)((char *)(s - s->index) - offsetof(struct table, slots)))->owner;
}
int main(void) {
  int x;
  struct table t = {&x, {{0}, {1}, {2}, {3}}};
  MAYALIAS(owner(&t.slots[ANY(2)]), &x);
}
