/* A signed remainder, a signed shift and a signed narrow index can be negative. */
#include "../markers.h"

KEEP void modulo(int *p, int i) { p[i % 4]++; }
KEEP void shifted(int *p, int i) { p[i >> 30]++; }
KEEP void narrow(int *p, signed char i) { p[i]++; }
KEEP void guarded(int *p, int i) { if (i < 2) p[i]++; }
int main(void) {
  int a[8] = {0}, b[8] = {0}, c[8] = {0}, d[8] = {0};
  modulo(a + 4, ANY(-3)), shifted(b + 4, ANY(-2147483647)), narrow(c + 4, ANY(-4)), guarded(d + 4, ANY(-4));
  USE(float, a + 1), USE(float, b + 2), USE(float, c), USE(float, d);
  TYPEUNSAFE(a);
  TYPEUNSAFE(b);
  TYPEUNSAFE(c);
  TYPEUNSAFE(d);
}
