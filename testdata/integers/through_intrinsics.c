/* An address passes through intrinsics that take only integers. */
#include <stdint.h>
#include "../markers.h"

KEEP uintptr_t swapped(uintptr_t a) { return __builtin_bswap64(a); }
KEEP uintptr_t rotated(uintptr_t a) { return __builtin_rotateleft64(a, 32); }
KEEP uintptr_t larger(uintptr_t a, uintptr_t b) { return a > b ? a : b; }
KEEP uintptr_t checked(uintptr_t a, uintptr_t n) { uintptr_t r; return __builtin_add_overflow(a, n, &r) ? 0 : r; }
int main(void) {
  int x, y, z, w[2];
  MAYALIAS((void *)swapped(swapped((uintptr_t)&x)), &x);
  MAYALIAS((void *)rotated(rotated((uintptr_t)&y)), &y);
  MAYALIAS((void *)larger(one, (uintptr_t)&z), &z);
  MAYALIAS((void *)checked((uintptr_t)w, 4), w + 1);
}
