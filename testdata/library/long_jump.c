/* A local that is set after setjmp keeps its value when longjmp comes back. */
#include <setjmp.h>
#include "../markers.h"

struct handler { jmp_buf back; int *error; };
KEEP void fail(struct handler *h, int *e) { h->error = e; longjmp(h->back, 1); }
int main(void) {
  int x, y, z, *volatile p = &x;
  struct handler h;
  if (setjmp(h.back)) {
    MAYALIAS(p, &y);
    MAYALIAS(h.error, &z);
    TYPESAFE(&h);
    return 0;
  }
  p = &y;
  fail(&h, &z);
}
