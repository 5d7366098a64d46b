/* A tag goes into a pointer's low bits and comes off again. */
#include <stdint.h>
#include "../markers.h"

struct node { int *value; int *other; };
KEEP void *tag(void *p, int t) { return (void *)((uintptr_t)p | (t & 3)); }
KEEP struct node *untag(void *p) { return (struct node *)((uintptr_t)p & ~(uintptr_t)3); }
KEEP void *plus_one(void *p) { return (char *)p + 1; }
int main(void) {
  int x, y, apart;
  struct node n = {&x}, m = {&y};
  MAYALIAS(untag(tag(&n, ANY(3))), &n);
  MAYALIAS(untag(tag(&n, ANY(2)))->value, &x);
  MAYALIAS(untag(plus_one(&m))->value, &y);
  NOALIAS(untag(tag(&n, one))->value, &apart);
}
