/* A callee is called with more arguments than it has, or with integers for its pointers. */
#include <stdint.h>
#include "../markers.h"

static int *first(int *p) { return p; }
static uintptr_t integer(long n, uintptr_t a) { return a; }
static void *volatile targets[] = {first, integer};
int main(void) {
  int x, y, z;
  MAYALIAS(((int *(*)(int *, int *, int))targets[0])(&x, &y, 3), &x);
  MAYALIAS(((int *(*)(void *, int *))targets[1])(0, &z), &z);
  MAYALIAS((int *)((uintptr_t (*)(uintptr_t))targets[0])((uintptr_t)&y), &y);
}
