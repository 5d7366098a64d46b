/* A pointer to a leading array is cast to its struct. The trailing array starts just where that one ends. */
#include <stdlib.h>
#include "../markers.h"

struct row { char name[8]; void *slots[4]; };
struct table { char title[8]; struct row rows[2]; };
int x;
KEEP void put(struct row *rows, long i) { rows[i].slots[0] = &x; }
KEEP void by_title(char *title, long i) { put(((struct table *)title)->rows, i); }
int main(void) {
  struct table *t = calloc(1, sizeof *t);
  by_title(t->title, ANY(1));
  MAYALIAS(t->rows[1].slots[0], &x);
}
