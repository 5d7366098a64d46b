/* A store through a pointer from a constant table changes the variable. */
#include "../markers.h"

static int *first, *second;
static int **const table[] = {&first, &second};
KEEP void set(int **const *t, int i, int *p) { *t[i] = p; }
KEEP int *get(void) { return second; }
int main(void) {
  int x;
  set(table, one, &x);
  MAYALIAS(get(), &x);
}
