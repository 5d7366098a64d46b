/* container_of with a hand-written offsetof: the double is really written as an int, so 'box' is not safe. */
#include "../markers.h"

struct box { double d; int member; } box;
int main(int argc, char **argv) {
  int *m = &box.member;
  struct box *b = (struct box *)((unsigned long)m - (unsigned long)&((struct box *)0)->member);
  *(int *)&b->d = argc;
  MAYALIAS(b, &box);
  TYPEUNSAFE(&box);
  return box.d > 1;
}
