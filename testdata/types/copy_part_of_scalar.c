/* A copy takes the upper half of a double. */
#include <string.h>
#include "../markers.h"

KEEP void upper(void *to, char *from) { memcpy(to, from + 4, 4); }
KEEP void set(double *p, int n) { *p = n; }
int main(void) {
  double whole;
  int half;
  set(&whole, one);
  upper(&half, (char *)&whole);
  USE(int, &half);
  TYPEUNSAFE(&half);
}
