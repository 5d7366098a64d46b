/* A wrapper puts a size in front of each block, and its objects still stay apart. */
#include <stdlib.h>
#include "../markers.h"

KEEP void *get(size_t n) { size_t *h = calloc(1, n + 8); *h = n; return h + 1; }
KEEP size_t size(void *p) { return ((size_t *)p)[-1]; }
int main(void) {
  double *d = get(8), *confused = get(8);
  int *i = get(4);
  USE(double, d), USE(int, i), USE(double, confused - 1);
  seen = size(d) + size(i);
  NOALIAS(d, i);
  TYPESAFE(d);
  TYPESAFE(i);
  TYPEUNSAFE(confused);
}
