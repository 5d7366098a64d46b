/* A pointer shares a 128-bit integer with a counter. */
#include <stdint.h>
#include "../markers.h"

KEEP unsigned __int128 pack(void *p, uint64_t n) { return (unsigned __int128)(uintptr_t)p << 64 | n; }
KEEP void store(unsigned __int128 *slot, unsigned __int128 v) { *slot = v + 1; }
int main(void) {
  int x;
  union { unsigned __int128 whole; void *halves[2]; } u;
  store(&u.whole, pack(&x, one));
  MAYALIAS(u.halves[1], &x);
}
