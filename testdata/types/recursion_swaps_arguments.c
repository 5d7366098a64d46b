/* Each object gets both types, but only on the second level of a recursion. */
#include "../markers.h"

KEEP void turn(void *a, void *b, int n) {
  if (n) turn(b, a, n - 1);
  USE(int, a), USE(float, b);
}
int main(void) {
  int a = 0, b = 0;
  turn(&a, &b, one);
  TYPEUNSAFE(&a);
  TYPEUNSAFE(&b);
}
