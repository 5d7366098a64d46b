/* A function is called through an address that was an integer. */
#include <stdint.h>
#include "../markers.h"

static int x;
static int *get(int *p) { MAYALIAS(p, &x); return p; }
static volatile uintptr_t slot;
KEEP void scramble(uintptr_t key) { slot = (uintptr_t)get ^ key; }
int main(void) {
  scramble(ANY(0x5a5a));
  MAYALIAS(((int *(*)(int *))(slot ^ ANY(0x5a5a)))(&x), &x);
}
