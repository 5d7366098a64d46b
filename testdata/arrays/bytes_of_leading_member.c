/* A byte index from a structure's start is not bounded by its first member. */
#include "../markers.h"

struct s { char tag[4]; float value; };
KEEP int byte(struct s *p, int i) { return ((char *)p)[i] + 1; }
int main(void) {
  struct s s = {0};
  USE(float, &s.value);
  seen = byte(&s, ANY(5));
  TYPEUNSAFE(&s);
}
