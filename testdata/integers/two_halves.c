/* An address is split into two 32-bit halves and put together again. */
#include <stdint.h>
#include "../markers.h"

struct halves { uint32_t high, low; };
KEEP void split(struct halves *h, void *p) { h->low = (uintptr_t)p; h->high = (uintptr_t)p >> 32; }
KEEP void *join(struct halves *h) { return (void *)((uintptr_t)h->high << 32 | h->low); }
int main(void) {
  int x, never_exposed;
  struct halves h;
  split(&h, &x);
  MAYALIAS(join(&h), &x);
  NOALIAS(join(&h), &never_exposed);
}
