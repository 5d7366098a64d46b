/* A function pointer is the result of an indirect call, three times over. */
#include "../markers.h"

typedef int *(*leaf)(int *, int *);
typedef leaf (*branch)(void);
static int *second(int *a, int *b) { return b; }
static leaf pick(void) { return second; }
static branch root(void) { return pick; }
static branch (*volatile start)(void) = root;
int main(void) {
  int x, y;
  int *got = start()()(&x, &y);
  MAYALIAS(got, &y);
  NOALIAS(got, &x);
}
