/* An address travels as an integer through a field, a call and a global. */
#include <stdint.h>
#include "../markers.h"

struct handle { int kind; uintptr_t address; };
static uintptr_t last;
KEEP void keep(struct handle *h, uintptr_t a) { h->address = a; }
KEEP uintptr_t publish(struct handle *h) { return last = h->address; }
KEEP int *recall(void) { return (int *)last; }
int main(void) {
  int x[4], apart;
  struct handle h;
  keep(&h, (uintptr_t)x);
  MAYALIAS((int *)(publish(&h) + 8), x + 2);
  MAYALIAS(recall(), x);
  NOALIAS(recall(), &apart);
}
