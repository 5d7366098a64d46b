/* A recursion exists only through a function pointer. */
#include "../markers.h"

typedef int *(*next)(void *, int *, int *, int);
KEEP int *bounce(next f, int *a, int *b, int n) { return n ? f(f, b, a, n - 1) : a; }
static int *again(void *f, int *a, int *b, int n) { return bounce(f, a, b, n); }
int main(void) {
  int x, y;
  MAYALIAS(bounce(again, &x, &y, ANY(3)), &y);
}
