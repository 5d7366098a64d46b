/* An allocation wrapper also links its result into a list. */
#include <stdlib.h>
#include "../markers.h"

struct header { struct header *next; long size; };
struct pool { struct header *blocks; };
KEEP void *get(struct pool *p, size_t n) {
  struct header *h = calloc(1, sizeof *h + n);
  h->next = p->blocks, h->size = n, p->blocks = h;
  return h + 1;
}
int main(void) {
  int x;
  struct pool pool = {0};
  int **first = get(&pool, 8);
  get(&pool, 8);
  *first = &x;
  MAYALIAS(pool.blocks->next + 1, first);
  MAYALIAS(*(int **)(pool.blocks->next + 1), &x);
}
