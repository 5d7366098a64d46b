/* The markers of a generated program. Unequal pointers are a fault in the generator. */
#include <stdlib.h>

void MAYALIAS(const void *p, const void *q) {
  if (p != q) abort();
}

void TYPEUNSAFE(const void *p) {}

/* A build for TypeART has a real one. */
__attribute__((weak)) int typeart_get_type_length(const void *p, size_t *length) { return 0; }
