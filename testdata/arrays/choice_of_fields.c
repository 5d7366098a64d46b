/* A pointer that may be to either of two fields reaches both, and not the one between. */
#include "../markers.h"

struct s { int *left; double weight; int *right; };
KEEP void put(struct s *s, int which, int *p) { *(which ? &s->left : &s->right) = p; }
KEEP int **choose(struct s *s, int which) { return which ? &s->left : &s->right; }
int main(void) {
  int x, y;
  struct s s = {0}, t = {0};
  put(&s, one, &x), put(&s, !one, &x);
  *choose(&t, !one) = &y;
  USE(double, &s.weight);
  MAYALIAS(s.left, &x);
  MAYALIAS(s.right, &x);
  MAYALIAS(t.right, &y);
  TYPESAFE(&s);
}
