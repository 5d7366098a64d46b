/* realloc brings the old block's pointers to the new one. */
#include <stdlib.h>
#include "../markers.h"

KEEP int **grow(int **p, int n) { return reallocarray(p, n, sizeof *p); }
int main(void) {
  int x, apart, **items = 0;
  for (int i = 1; i < ANY(9); i++) {
    items = grow(items, i * 1000);
    if (i == 1) items[999] = &x;
  }
  MAYALIAS(items[999], &x);
  NOALIAS(items[999], &apart);
}
