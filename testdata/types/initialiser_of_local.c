/* A local's initialiser, which clang copies from a constant, brings its types. */
#include "../markers.h"

KEEP void as_long(void *p) { USE(long, p); }
KEEP void as_double(void *p) { USE(double, p); }
int main(void) {
  double confused[6] = {1.5, 2.5, 3.5, 4.5, 5.5, 6.5}, right[6] = {6.5, 5.5, 4.5, 3.5, 2.5, 1.5};
  as_long(confused + 4);
  as_double(right + 4);
  TYPEUNSAFE(confused);
  TYPESAFE(right);
}
