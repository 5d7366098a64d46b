/* A heap object passes between functions through a global alone. */
#include <stdlib.h>
#include "../markers.h"

static struct box { int *content; } *shared;
KEEP struct box *create(void) { return shared = calloc(1, sizeof *shared); }
KEEP void fill(int *p) { shared->content = p; }
KEEP void check(struct box *b, int *p) { MAYALIAS(b->content, p); }
int main(void) {
  int x;
  struct box *b = create();
  fill(&x);
  check(b, &x);
}
