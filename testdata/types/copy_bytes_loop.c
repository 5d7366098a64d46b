/* A loop that moves single bytes carries the types of what it moves. */
#include "../markers.h"

KEEP void copy(volatile char *to, volatile char *from, int n) { while (n--) *to++ = *from++; }
KEEP void set(float *p, int n) { *p = n; }
int main(void) {
  float f;
  int i;
  set(&f, one);
  copy((char *)&i, (char *)&f, ANY(4));
  USE(int, &i);
  TYPEUNSAFE(&i);
}
