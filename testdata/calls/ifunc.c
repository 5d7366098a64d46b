/* A call goes to the function that a resolver chooses. */
#include "../markers.h"

static int *second(int *a, int *b) { return b; }
static int *(*resolve(void))(int *, int *) { return second; }
int *pick(int *, int *) __attribute__((ifunc("resolve")));
int main(void) {
  int x, y;
  int *(*volatile indirect)(int *, int *) = pick;
  MAYALIAS(pick(&x, &y), &y);
  MAYALIAS(indirect(&y, &x), &x);
}
