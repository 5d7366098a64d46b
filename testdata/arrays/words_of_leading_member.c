/* Nor is an index by words, whose type is that of the first member's elements. */
#include "../markers.h"

struct s { int head[2]; float value; };
KEEP int word(struct s *p, int i) { return ((int *)p)[i] + 1; }
int main(void) {
  struct s s = {0};
  USE(float, &s.value);
  seen = word(&s, ANY(2));
  TYPEUNSAFE(&s);
}
