/* memmove shifts an object's own fields onto fields of another type. */
#include <string.h>
#include "../markers.h"

struct row { int id; float x; };
KEEP void shift(char *p, int by) { memmove(p, p + by, 24); }
KEEP void drop_first(struct row *r, int n) { memmove(r, r + 1, n * sizeof *r); }
KEEP void set(struct row *r, int i) { r[i].id = i; r[i].x = i; }
int main(void) {
  struct row skewed[4] = {0}, rows[4] = {0};
  set(skewed, one), set(rows, one);
  shift((char *)skewed, ANY(4));
  drop_first(rows, ANY(3));
  USE(int, &skewed[1].id);
  TYPEUNSAFE(skewed);
  TYPESAFE(rows);
}
