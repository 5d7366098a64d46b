/* A loop's counter reaches its last value, inside the loop and behind it. */
#include "../markers.h"

KEEP void inclusive(int *p) { for (int i = 0; i <= 40; i++) USE(int, p + i); }
KEEP void downwards(int *p) { for (int i = 40; i >= 0; i -= 2) USE(int, p + i); }
KEEP void tested_late(int *p) { int i = 0; do USE(int, p + i); while (i++ < 40); }
KEEP void afterwards(int *p) { int i = 0; while (i < 38 && one) i += 5; USE(int, p + i); }
KEEP void skipping(int *p) { for (int i = 0; i < 40; i++) { if (one) i += 40; USE(int, p + i); } }
int main(void) {
  int a[41] = {0}, b[41] = {0}, c[41] = {0}, d[41] = {0}, e[41] = {0};
  inclusive(a), downwards(b), tested_late(c), afterwards(d), skipping(e);
  USE(float, a + 40), USE(float, b), USE(float, c + 40), USE(float, d + 40), USE(float, e + 40);
  TYPEUNSAFE(a);
  TYPEUNSAFE(b);
  TYPEUNSAFE(c);
  TYPEUNSAFE(d);
  TYPEUNSAFE(e);
}
