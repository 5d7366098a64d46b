// A look-up is given an address that was put together from integers.
#include "typeart.h"
#include <stdint.h>

KEEP static void *rebase(void *p, uintptr_t from, uintptr_t to) { return (void *)((uintptr_t)p - from + to); }
static void *(*volatile relocate)(void *, uintptr_t, uintptr_t) = rebase;

int main(void) {
  double *old = calloc(4, 8), *grown = calloc(64, 8), *divided = calloc(10, 8), *idle = calloc(2, 8);
  __typeart_alloc(grown, 24, 64);   // want kept
  __typeart_alloc(divided, 24, 10); // want kept
  __typeart_alloc(idle, 24, 2);     // want no-lookup
  SEND(relocate(old + 1, (uintptr_t)old, (uintptr_t)grown));

  ldiv_t parts = ldiv((long)divided, 4096);
  SEND((void *)(parts.quot * 4096 + parts.rem));
}
