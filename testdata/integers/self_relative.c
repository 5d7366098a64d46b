/* A field holds the distance from itself to its target, and is added as an index. */
#include <stdint.h>
#include "../markers.h"

struct relative { intptr_t distance; };
KEEP void set(struct relative *r, void *p) { r->distance = (char *)p - (char *)r; }
KEEP void *get(struct relative *r) { return (char *)r + r->distance; }
int main(void) {
  int x;
  struct relative r;
  set(&r, &x);
  MAYALIAS(get(&r), &x);
}
