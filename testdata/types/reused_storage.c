/* A free list hands one block out as two types. */
#include <stdlib.h>
#include "../markers.h"

static void *spare;
KEEP void *get(void) { void *p = spare; spare = 0; return p ? p : calloc(1, 8); }
KEEP void put(void *p) { spare = p; }
int main(void) {
  double *d = get();
  USE(double, d);
  put(d);
  long *l = get();
  USE(long, l);
  MAYALIAS(d, l);
  TYPEUNSAFE(d);
  TYPEUNSAFE(l);
}
