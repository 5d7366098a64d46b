/* The targets are in a constant table of structures, one field apart from another. */
#include "../markers.h"

struct operations { int *(*left)(int *, int *), *(*right)(int *, int *); };
static int *first(int *a, int *b) { return a; }
static int *second(int *a, int *b) { return b; }
static const struct operations table[] = {{first, second}, {first, second}, {first, 0}};
KEEP int *right(const struct operations *o, int *a, int *b) { return o->right(a, b); }
int main(void) {
  int x, y;
  struct operations copy = table[one];
  MAYALIAS(right(&table[one], &x, &y), &y);
  MAYALIAS(right(&copy, &x, &y), &y);
  NOALIAS(right(&table[one], &x, &y), &x);
}
