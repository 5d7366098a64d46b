/* The second type is given to an object that came through an ellipsis. */
#include <stdarg.h>
#include "../markers.h"

KEEP void as_float(int n, ...) {
  va_list ap;
  va_start(ap, n);
  USE(float, va_arg(ap, float *));
  va_end(ap);
}
int main(void) {
  int confused = 0;
  float right = 0;
  USE(int, &confused);
  as_float(1, &confused);
  as_float(1, &right);
  TYPEUNSAFE(&confused);
  TYPESAFE(&right);
}
