/* A callee's two types conflict only where it gets one object twice. */
#include "../markers.h"

KEEP void both(int *i, float *f) { USE(int, i), USE(float, f); }
KEEP void relay(void *a, void *b) { both(a, b); seen++; }
int main(void) {
  int same = 0, i = 0;
  float f = 0;
  relay(&same, &same);
  relay(&i, &f);
  TYPEUNSAFE(&same);
  TYPESAFE(&i);
  TYPESAFE(&f);
}
