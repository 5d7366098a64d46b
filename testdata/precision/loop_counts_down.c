/* A vectorised loop that counts down steps back from a variable index, and stays in its array. */
#include "../markers.h"

struct list { long before; unsigned char order[4096]; double after; };
KEEP void make_room(struct list *l, long from, long to) {
  for (long i = to; i > from; i--) l->order[i] = l->order[i] + 1;
}
int main(void) {
  static struct list l;
  l.before = ANY(1), l.after = ANY(2);
  make_room(&l, ANY(0), ANY(100));
  seen += l.before + l.after;
  TYPESAFE(&l); // imprecise: without debug info, clang 22 does not show where the array ends
}
