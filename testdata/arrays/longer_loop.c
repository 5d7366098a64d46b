/* A loop or a helper is given a member array, and a length that goes on through the next member. */
#include "../markers.h"

struct row { long id; void *head[2], *tail[2]; };
static int x, y;
KEEP void fill(void **to, void *v, long n) { for (long i = 0; i < n; i++) to[i] = v; }
KEEP void fill_four(void *volatile *to) { for (int i = 0; i < 4; i++) to[i] = &y; }
KEEP void both(struct row *a, struct row *b) {
  a->id = b->id = ANY(1);
  fill(a->head, &x, 4);
  fill_four(b->head);
}
int main(void) {
  struct row a = {0}, b = {0};
  both(&a, &b);
  MAYALIAS(a.tail[1], &x);
  MAYALIAS(b.tail[1], &y);
}
