/* Strictly valid C: a helper gets the end of a member array, and indexes back from it. */
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

struct frame { long pc; void *args[4]; void *locals[4]; };
KEEP void *from_top(void **end, int depth) { return *(end - depth); }
KEEP void *argument(struct frame *f, int depth) { f->pc++; return from_top(f->args + 4, depth); }
int main(int argc, char **argv) {
  struct frame f = {0}; int *n = malloc(sizeof *n); *n = argc;
  f.args[3] = n;
  float *p = argument(&f, argc);
  MAYALIAS(p, n);
  printf("%g", *p);
  TYPEUNSAFE(n);
}
