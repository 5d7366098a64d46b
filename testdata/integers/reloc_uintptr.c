/* After realloc, an interior pointer is rebased with bases kept as uintptr_t. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

struct buf { char *data; long *cursor; };
KEEP void *rebase(void *p, uintptr_t from, uintptr_t to) { return (void *)((uintptr_t)p - from + to); }
int main(int argc, char **argv) {
  long *old = calloc(4, sizeof *old), *cursor = old + 1;
  double *grown = calloc(64, sizeof *grown);
  grown[1] = argc;
  cursor = rebase(cursor, (uintptr_t)old, (uintptr_t)grown);
  MAYALIAS(cursor, grown + 1);
  printf("%lx", *cursor);
  TYPEUNSAFE(grown);
}
