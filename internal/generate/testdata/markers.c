/* The markers of a generated program. Unequal pointers are a fault in the generator. */
#include <stdlib.h>

void MAYALIAS(const void *p, const void *q) {
  if (p != q) abort();
}

void TYPEUNSAFE(const void *p) {}
