/* A callee stores through one parameter and loads through another. */
#include "../markers.h"

KEEP int *pass(int **in, int **out, int *p) { *in = p; return *out; }
KEEP void deep(int ***a, int ***b, int *p) { int *own = 0; *a = &own; **b = p; MAYALIAS(own, p); }
int main(void) {
  int x, y, *slot = 0, **link;
  MAYALIAS(pass(&slot, &slot, &x), &x);
  deep(&link, &link, &y);
}
