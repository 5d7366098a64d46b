/* A load that is stored again and also computed with is no raw move. */
#include "../markers.h"

KEEP long move(long *to, long *from) { long v = *from; *to = v; return v * 3; }
int main(void) {
  double a = 0, b;
  USE(double, &a);
  seen = move((long *)&b, (long *)&a);
  USE(double, &b);
  TYPEUNSAFE(&a);
  TYPEUNSAFE(&b);
}
