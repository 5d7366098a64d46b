/* Pointers into a buffer follow it by the distance that it moved. */
#include <stdlib.h>
#include <string.h>
#include "../markers.h"

struct buffer { int **start, **cursor; };
KEEP void move(struct buffer *b, int **fresh) {
  memcpy(fresh, b->start, 32);
  b->cursor = (int **)((char *)b->cursor + ((char *)fresh - (char *)b->start));
}
int main(void) {
  int x, **old = calloc(4, 8), **fresh = malloc(64);
  struct buffer b = {old, old + 2};
  move(&b, fresh);
  *b.cursor = &x;
  MAYALIAS(fresh[2], &x);
}
