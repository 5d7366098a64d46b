/* Unseen code may rewire all that its arguments reach, and hand any of it back. */
#include "../markers.h"

struct box { int *in, *out; };
int *elsewhere(struct box *);
#ifdef UNSEEN
int *elsewhere(struct box *b) { return b->out = b->in; }
#endif
int main(void) {
  int x, apart = 0;
  struct box b = {&x, 0};
  int *got = elsewhere(&b);
  USE(int, &apart);
  MAYALIAS(b.out, &x);
  MAYALIAS(got, &x);
  NOALIAS(got, &apart);
  TYPEUNSAFE(&b);
  TYPEUNSAFE(got);
  TYPESAFE(&apart);
}
