/* A type travels through realloc. */
#include <stdlib.h>
#include "../markers.h"

KEEP void *grow(void *p) { return realloc(p, 1 << 20); }
int main(void) {
  float *f = calloc(4, sizeof *f), *g = calloc(4, sizeof *g);
  USE(float, f + 1), USE(float, g + 1);
  int *confused = grow(f);
  float *right = grow(g);
  USE(int, confused + 1), USE(float, right + 1);
  TYPEUNSAFE(confused);
  TYPESAFE(right);
}
