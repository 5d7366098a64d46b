/* An address is stored as an integer and loaded as a pointer, and the other way round. */
#include <stdint.h>
#include "../markers.h"

KEEP void put_integer(uintptr_t *slot, void *p) { *slot = (uintptr_t)p + 4; }
KEEP int *get_integer(uintptr_t *slot) { return (int *)(*slot + 4); }
KEEP void advance(uintptr_t *slot) { *slot += 4; }
int main(void) {
  int x[2], y[2], z[2], *p, *q = y, *r = z;
  put_integer((uintptr_t *)&p, x);
  advance((uintptr_t *)&r);
  MAYALIAS(p, x + 1);
  MAYALIAS(get_integer((uintptr_t *)&q), y + 1);
  MAYALIAS(r, z + 1);
}
