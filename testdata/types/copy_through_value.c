/* Bytes leave one object as a result and enter another as an argument. */
#include "../markers.h"

KEEP long get(long *p) { return *p; }
KEEP void put(long *p, long v) { *p = v; }
KEEP void set(double *p, int n) { *p = n; }
int main(void) {
  double from, to;
  set(&from, one);
  put((long *)&to, get((long *)&from));
  USE(float, &to);
  TYPEUNSAFE(&to);
}
