/* An address is advanced as an integer in a loop. */
#include <stdint.h>
#include "../markers.h"

KEEP void fill(uintptr_t at, uintptr_t end, int *p) { for (; at < end; at += 16) *(int **)at = p; }
int main(void) {
  int x, *slots[8] = {0};
  fill((uintptr_t)slots, (uintptr_t)(slots + 8), &x);
  MAYALIAS(slots[6], &x);
}
