/* A load that is only stored again has no type, and carries that of its source. */
#include "../markers.h"

KEEP void move(long *to, long *from) { *to = *from; }
int main(void) {
  double a = 0, b, c = 0;
  long d;
  USE(double, &a), USE(double, &c);
  move((long *)&b, (long *)&a);
  move(&d, (long *)&c);
  USE(double, &b), USE(long, &d);
  TYPESAFE(&b);
  TYPEUNSAFE(&d);
}
