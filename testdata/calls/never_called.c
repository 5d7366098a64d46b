/* A function that is never called still sees what the program puts in its globals. */
#include "../markers.h"
static int x, y, *first, *second, *other;
KEEP void idle(void) { MAYALIAS(first, second); NOALIAS(first, other); }
int main(void) {
  if (one) first = &x, other = &y;
  if (one) second = first;
}
