/* The array type that clang picks for a union does not bound its other members. */
#include "../markers.h"

union u { long first[1]; struct { char pad[8]; } p; void *slots[4]; };
struct s { union u u; int after; };
KEEP void put(struct s *s, int i, void *p) { s->u.slots[i] = p; }
int main(void) {
  int x;
  struct s s = {0};
  put(&s, ANY(3), &x);
  MAYALIAS(s.u.slots[3], &x);
}
