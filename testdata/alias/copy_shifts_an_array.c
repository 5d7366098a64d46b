/* Repeated moves within one array carry a pointer to every element. */
#include <string.h>
#include "../markers.h"

KEEP void make_room(int **a) { memmove(a + 1, a, 7 * sizeof *a); }
int main(void) {
  int x, *a[8] = {&x};
  for (int i = 0; i < ANY(7); i++) make_room(a);
  MAYALIAS(a[7], &x);
}
