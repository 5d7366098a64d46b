/* A parameter aliases a global that only the callee names. */
#include "../markers.h"

static int x, *slot;
KEEP void compare(int *p) { MAYALIAS(p, &x); }
KEEP int *through(int **p, int *v) { *p = v; return slot; }
KEEP void stored(int *p) { MAYALIAS(p, slot); }
int main(void) {
  int local;
  compare(&x);
  MAYALIAS(through(&slot, &local), &local);
  stored(&local);
}
