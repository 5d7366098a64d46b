/* Two calls of one function do not merge their arguments. */
#include "../markers.h"

struct box { int *content; };
KEEP void put(struct box *b, int *p) { b->content = p; }
KEEP int *get(struct box *b) { return b->content; }
KEEP int *round_trip(struct box *b, int *p) { put(b, p); return get(b); }
int main(void) {
  int x, y;
  struct box a, b;
  MAYALIAS(round_trip(&a, &x), &x);
  NOALIAS(round_trip(&b, &y), &x);
  NOALIAS(&a, &b);
}
