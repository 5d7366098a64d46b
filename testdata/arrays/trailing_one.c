/* A trailing array may run past its declared length, also inside a nested structure. */
#include <stdlib.h>
#include "../markers.h"

struct list { int count; void *items[1]; };
struct outer { double weight; struct list list; };
KEEP void put(struct list *l, int i, void *p) { l->items[i] = p; }
KEEP void put_nested(struct outer *o, int i, void *p) { o->list.items[i] = p; }
int main(void) {
  int x, y;
  struct list *l = calloc(1, 64);
  struct outer *o = calloc(1, 64);
  put(l, ANY(3), &x), put_nested(o, ANY(3), &y);
  MAYALIAS(((void **)l)[4], &x);
  MAYALIAS(((void **)o)[5], &y);
}
