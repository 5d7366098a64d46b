/* The size of an object is known through an allocation wrapper too. */
#include <stdlib.h>
#include "../markers.h"

struct base { int kind; };
struct derived { struct base base; int extra[3]; };
KEEP void touch(struct base *b) { if (b->kind) ((struct derived *)b)->extra[2]++; }
KEEP void *make(size_t n) { void *p = calloc(1, n); if (!p) abort(); return p; }
int main(void) {
  struct base *small = make(sizeof *small);
  struct derived *whole = make(sizeof *whole);
  touch(small), touch(&whole->base);
  TYPEUNSAFE(small);
  TYPESAFE(whole);
}
