/* A copy brings pointers to the matching fields, and does not merge the two objects. */
#include <string.h>
#include "../markers.h"

struct trio { int *a, *b, *c; };
KEEP void copy(struct trio *to, struct trio *from) { *to = *from; }
KEEP void copy_two(void *to, void *from) { memcpy(to, from, 16); }
int main(void) {
  int x, y, z;
  struct trio from = {&x, &y, &z}, to, shifted = {0};
  copy(&to, &from);
  copy_two(&shifted.b, &from.a);
  MAYALIAS(to.c, &z);
  MAYALIAS(shifted.c, &y);
  NOALIAS(&to, &from);
  NOALIAS(to.a, &y);
  NOALIAS(shifted.b, &z);
}
