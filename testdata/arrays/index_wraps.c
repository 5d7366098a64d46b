/* Arithmetic that wraps in a narrow type breaks an index's range and its stride. */
#include "../markers.h"

KEEP void added(int *p, unsigned char i) { p[(unsigned char)((i & 15) + 250)]++; }
KEEP void scaled(int *p, unsigned char i) { p[(unsigned char)(i * 3)]++; }
KEEP void scaled_wide(int *p, unsigned i) { p[i * 3]++; }
KEEP void scaled_long(int *p, unsigned long i) { p[i * 3]++; }
int main(void) {
  int a[256] = {0}, b[256] = {0}, c[4] = {0}, d[4] = {0};
  added(a, ANY(7)), scaled(b, ANY(86)), scaled_wide(c, ANY(0x55555556u)), scaled_long(d, ANY(0x5555555555555556ul));
  USE(float, a + 1), USE(float, b + 2), USE(float, c + 2), USE(float, d + 2);
  TYPEUNSAFE(a);
  TYPEUNSAFE(b);
  TYPEUNSAFE(c);
  TYPEUNSAFE(d);
}
