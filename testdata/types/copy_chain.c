/* A type travels through three copies in three functions, and the last shifts it. */
#include <string.h>
#include "../markers.h"

KEEP void first(void *to, void *from, int n) { memcpy(to, from, n); }
KEEP void second(void *to, void *from) { memmove(to, from, 32); }
KEEP void third(char *to, char *from) { memcpy(to + 4, from + 8, 20); }
int main(void) {
  double a[4] = {0};
  long b[4], c[4];
  int d[8];
  USE(double, &a[1]);
  first(b, a, ANY(32));
  second(c, b);
  third((char *)d, (char *)c);
  USE(int, &d[1]);
  TYPEUNSAFE(d);
}
