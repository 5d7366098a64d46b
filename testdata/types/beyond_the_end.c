/* A downcast leads to a field past the end of the object. */
#include <stdlib.h>
#include "../markers.h"

struct base { int kind; };
struct derived { struct base base; int extra[3]; };
static struct base global;
KEEP void touch(struct base *b) { if (b->kind) ((struct derived *)b)->extra[2]++; }
KEEP void *make(size_t n) { return calloc(1, n); }
int main(void) {
  struct base local = {0}, *heap = calloc(1, sizeof *heap);
  struct derived *whole = calloc(1, sizeof *whole);
  touch(&local), touch(&global), touch(heap), touch(&whole->base);
  TYPEUNSAFE(&local);
  TYPEUNSAFE(&global);
  TYPEUNSAFE(heap);
  TYPESAFE(whole);
}
