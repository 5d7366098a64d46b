/* A loaded image holds offsets in its pointer fields; the loader adds the image's address. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

struct image { double *values; long first; };
KEEP void fix(struct image *h, uintptr_t base) { h->values = (double *)((uintptr_t)h->values + base); }
int main(int argc, char **argv) {
  struct image *h = malloc(sizeof *h);
  h->values = (double *)offsetof(struct image, first);
  h->first = argc;
  fix(h, (uintptr_t)h);
  MAYALIAS(h->values, &h->first);
  printf("%g", *h->values);
  TYPEUNSAFE(h);
}
