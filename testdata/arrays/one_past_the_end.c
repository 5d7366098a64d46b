/* A pointer just past a member array equals the next member's address. */
#include "../markers.h"

struct s { int values[4]; int next; };
KEEP int *at(struct s *s, int i) { return &s->values[i]; }
int main(void) {
  struct s s;
  MAYALIAS(at(&s, ANY(4)), &s.next);
}
