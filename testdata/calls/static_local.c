/* A function that returns its static local is no allocator. */
#include <stdlib.h>
#include "../markers.h"

KEEP int **instance(void) { static int **only; if (!only) only = malloc(8); return only; }
KEEP int **scratch(void) { static int *slot; return &slot; }
int main(void) {
  int x, y;
  *instance() = &x;
  *scratch() = &y;
  MAYALIAS(instance(), instance());
  MAYALIAS(*instance(), &x);
  MAYALIAS(*scratch(), &y);
}
