/* A float constant has its type, but zero and memset have none. */
#include <string.h>
#include "../markers.h"

KEEP void pi(double *p) { *p = 3.14; }
KEEP void zero(double *p) { *p = 0; }
KEEP void clear(void *p, int n) { memset(p, 0, n); }
int main(void) {
  long stored, zeroed, cleared[2];
  pi((double *)&stored);
  zero((double *)&zeroed);
  clear(cleared, ANY(16));
  USE(long, &stored), USE(long, &zeroed), USE(long, cleared), USE(double, cleared + 1);
  TYPEUNSAFE(&stored);
  TYPESAFE(&zeroed);
  TYPESAFE(cleared);
}
