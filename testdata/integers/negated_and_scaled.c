/* An address is hidden by negation, or compressed by division. */
#include <stdint.h>
#include "../markers.h"

static uintptr_t hidden, compressed;
KEEP void hide(void *p, void *q) { hidden = -(uintptr_t)p; compressed = (uintptr_t)q / 4; }
KEEP void *reveal(void) { return (void *)-hidden; }
KEEP void *expand(void) { return (void *)(compressed * 4); }
int main(void) {
  int x, y;
  hide(&x, &y);
  MAYALIAS(reveal(), &x);
  MAYALIAS(expand(), &y);
}
