/* An array is trailing although clang puts an array of padding behind it. */
#include <stdlib.h>
#include "../markers.h"

struct __attribute__((aligned(32))) list { long count; void *items[1]; };
KEEP void put(struct list *l, int i, void *p) { l->items[i] = p; }
int main(void) {
  int x;
  struct list *l = aligned_alloc(32, 128);
  put(l, ANY(7), &x);
  MAYALIAS(((void **)l)[8], &x);
}
