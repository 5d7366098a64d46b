/* An optimiser applies the -2 of a[n - 2] last, so n alone goes past the end of the array. */
#include "../markers.h"

struct stack { long n; void *items[4]; long limit; };
static int x;
KEEP void keep(void **items) { seen += items != 0; }
KEEP void put(struct stack *s, unsigned long n) { s->limit = n; keep(s->items); s->items[n - 2] = &x; }
int main(void) {
  struct stack s = {0};
  put(&s, ANY(5));
  MAYALIAS(s.items[3], &x);
}
