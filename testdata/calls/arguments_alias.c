/* Parameters alias if any caller passes one object twice, also two calls up and behind a link. */
#include "../markers.h"

KEEP void inner(int *p, int *q) { MAYALIAS(p, q); }
KEEP void linked(int **p, int **q) { MAYALIAS(*p, *q); }
KEEP void shifted(int *p, int *q) { MAYALIAS(p + 1, q); }
KEEP void never(int *p, int *q) { NOALIAS(p, q); }
KEEP void outer(int *p, int *q) { inner(q, p); linked(&p, &q); }
int main(void) {
  int x[2], y;
  outer(x, &y), outer(x, x);
  shifted(x, x + 1);
  never(x, &y);
}
