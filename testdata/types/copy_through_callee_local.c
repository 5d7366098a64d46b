/* A type travels through a local of a callee that its caller never sees. */
#include <string.h>
#include "../markers.h"

KEEP void exchange(void *a, void *b, unsigned n) {
  char spare[64];
  memcpy(spare, a, n), memcpy(a, b, n), memcpy(b, spare, n);
}
int main(void) {
  float f[2] = {0}, g[2] = {0}, h[2] = {0};
  int i[2] = {0};
  USE(float, f), USE(float, g), USE(float, h);
  exchange(f, i, ANY(8));
  exchange(g, h, ANY(8));
  USE(int, i);
  TYPEUNSAFE(i);
  TYPESAFE(g);
}
