/* A pointer moves to another object by the distance between two addresses that were kept as integers. */
#include <stdint.h>
#include "../markers.h"

KEEP void *rebase(char *p, uintptr_t from, uintptr_t to) { return p + (to - from); }
int main(void) {
  long old[4] = {0};
  double grown[4] = {ANY(1), ANY(2)};
  long *cursor = rebase((char *)&old[1], (uintptr_t)old, (uintptr_t)grown);
  MAYALIAS(cursor, &grown[1]);
  USE(long, cursor);
  TYPEUNSAFE(grown);
}
