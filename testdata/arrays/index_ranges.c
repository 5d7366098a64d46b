/* The last element that a mask, a remainder, a shift or a narrow index allows is reached. */
#include "../markers.h"

KEEP void masked(int *p, unsigned i) { p[i & 7]++; }
KEEP void modulo(int *p, unsigned i) { p[i % 5]++; }
KEEP void shifted(int *p, unsigned i) { p[i >> 29]++; }
KEEP void narrow(int *p, unsigned char i) { p[i]++; }
KEEP void ored(int *p, unsigned i) { p[(i & 5) | 2]++; }
int main(void) {
  int a[9] = {0}, b[9] = {0}, c[9] = {0}, d[257] = {0}, e[9] = {0}, outside[9] = {0};
  masked(a, ANY(7)), modulo(b, ANY(4)), shifted(c, ANY(-1)), narrow(d, ANY(255)), ored(e, ANY(5));
  masked(outside, one);
  USE(float, a + 7), USE(float, b + 4), USE(float, c + 7), USE(float, d + 255), USE(float, e + 7);
  USE(float, outside + 8);
  TYPEUNSAFE(a);
  TYPEUNSAFE(b);
  TYPEUNSAFE(c);
  TYPEUNSAFE(d);
  TYPEUNSAFE(e);
  TYPESAFE(outside);
}
