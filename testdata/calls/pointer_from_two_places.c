/* One call's target comes from an argument in one context and a global in another. */
#include "../markers.h"

typedef int *(*pick)(int *, int *);
static int *first(int *a, int *b) { return a; }
static int *second(int *a, int *b) { return b; }
static pick fallback;
KEEP int *call(pick f, int *a, int *b) { return (f ? f : fallback)(a, b); }
KEEP void install(pick f) { fallback = f; }
int main(void) {
  int x, y, u, v;
  install(second);
  MAYALIAS(call(first, &x, &y), &x);
  MAYALIAS(call(0, &u, &v), &v);
}
