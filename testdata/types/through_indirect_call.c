/* The second type comes from a callback that the caller chooses. */
#include "../markers.h"

KEEP void as_int(void *p) { USE(int, p); }
KEEP void as_float(void *p) { USE(float, p); }
KEEP void apply(void (*f)(void *), void *p) { f(p); seen++; }
int main(void) {
  int confused = 0, right = 0;
  USE(int, &confused), USE(int, &right);
  apply(as_float, &confused);
  apply(as_int, &right);
  TYPEUNSAFE(&confused);
  TYPESAFE(&right);
}
