/* A stored pointer is read and written as halves, with no cast in sight. */
#include "../markers.h"

KEEP unsigned get(unsigned *p, int i) { return p[i]; }
KEEP void put(unsigned *p, int i, unsigned v) { p[i] = v; }
int main(void) {
  int x, *from = &x, *to = 0;
  for (int i = 0; i < 2; i++) put((unsigned *)&to, i, get((unsigned *)&from, i));
  MAYALIAS(to, &x);
}
