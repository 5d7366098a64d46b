/* A conflict in a caller is seen from the callee, and through a link. */
#include "../markers.h"

struct box { void *content; };
KEEP void look(struct box *b) { USE(int, b->content); TYPEUNSAFE(b->content); }
KEEP void *create(void) {
  void *p = __builtin_calloc(1, 4);
  USE(int, p);
  TYPEUNSAFE(p);
  return p;
}
int main(void) {
  float f = 0;
  struct box b = {&f};
  look(&b);
  USE(float, &f), USE(float, create());
}
