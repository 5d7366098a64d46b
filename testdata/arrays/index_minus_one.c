/* The optimiser writes a[i - 1] as an index from the member before the array. */
#include "../markers.h"

struct s { long *before; long *slots[4]; double after; };
KEEP void put(struct s *p, long i, long *v) { p->slots[i - 1] = v; }
KEEP long *get(struct s *p, long i) { return p->slots[i + 2]; }
int main(void) {
  long x;
  struct s s = {0};
  put(&s, ANY(1), &x), put(&s, ANY(4), &x);
  MAYALIAS(s.slots[0], &x);
  MAYALIAS(s.slots[3], &x);
  MAYALIAS(get(&s, ANY(-2)), &x);
}
