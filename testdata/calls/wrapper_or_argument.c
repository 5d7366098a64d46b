/* A function returns either fresh memory or the buffer that it was given. */
#include <stdlib.h>
#include "../markers.h"

KEEP void *room(void *small, size_t n) { return n <= 16 ? small : malloc(n); }
KEEP void *resize(void *p, size_t old, size_t n) { return n <= old ? p : realloc(p, n); }
int main(void) {
  char small[16], *heap = malloc(32);
  MAYALIAS(room(small, ANY(8)), small);
  MAYALIAS(resize(heap, 32, ANY(8)), heap);
}
