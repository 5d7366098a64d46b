/* A function gets the local of its own earlier activation. */
#include "../markers.h"

KEEP void nest(int **outer, int *p, int n) {
  int *own = 0;
  if (!n) { *outer = p; return; }
  nest(&own, p, n - 1);
  MAYALIAS(own, p);
}
int main(void) {
  int x;
  nest(0, &x, one);
}
