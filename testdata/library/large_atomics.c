/* libatomic's calls move structures that hold pointers. */
// flags: -latomic
#include "../markers.h"

struct big { int *a, *b, *c; };
static struct big shared;
int main(void) {
  int x, y;
  struct big first = {0, 0, &x}, second = {&y}, old, expected = {0};
  __atomic_store(&shared, &first, __ATOMIC_SEQ_CST);
  __atomic_exchange(&shared, &second, &old, __ATOMIC_SEQ_CST);
  __atomic_compare_exchange(&shared, &expected, &first, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  MAYALIAS(old.c, &x);
  MAYALIAS(expected.a, &y);
}
