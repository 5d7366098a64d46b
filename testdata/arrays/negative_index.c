/* An index from the middle of an object may go backwards. */
#include "../markers.h"

struct s { float first; int rest[3]; };
KEEP int back(int *p, long i) { return p[i] + 1; }
KEEP int *earlier(int **end, int n) { return end[-n]; }
int main(void) {
  struct s s = {0};
  USE(float, &s.first);
  seen = back((int *)((char *)&s + 8), ANY(-2));
  TYPEUNSAFE(&s);
  int x, *slots[4] = {&x};
  MAYALIAS(earlier(slots + 4, ANY(4)), &x);
}
