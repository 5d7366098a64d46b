/* A pointer to one field hands over the whole object. */
#include "../markers.h"

struct s { int *before; int field; };
int *elsewhere(int *);
#ifdef UNSEEN
int *elsewhere(int *field) { return ((int **)field)[-1]; }
#endif
int main(void) {
  int x;
  struct s s = {&x};
  MAYALIAS(elsewhere(&s.field), &x);
  TYPEUNSAFE(&x);
}
