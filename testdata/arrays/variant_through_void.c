/* One pointer is seen as two layouts, on different paths, and no union says so. */
#include "../markers.h"

struct small { long kind; char text[16]; long check; };
struct wide { long kind; void *items[8]; };
static int x;
KEEP void put(void **items, int i) { items[i] = &x; }
static long kind_of(struct small *s) { return s->kind; }
KEEP long handle(void *message, int i) {
  if (kind_of(message) == 0) return ((struct small *)message)->check;
  put(((struct wide *)message)->items, i);
  return 0;
}
int main(void) {
  struct wide w = {ANY(1)};
  handle(&w, ANY(5));
  MAYALIAS(w.items[5], &x);
}
