/* A tagged union gets an integer constant and is read as another member. */
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

union value { long i; double d; char *s; };
KEEP void set_answer(union value *v) { v->i = 42; }
KEEP double as_double(union value *v) { return v->d * 2; }
long table[2] = {1, 2};
KEEP double first(double *d) { return d[0] + d[1]; }
int main(void) {
  union value *v = malloc(sizeof *v);
  set_answer(v);
  printf("%g %g", as_double(v), first((double *)table));
  TYPEUNSAFE(v);
  TYPEUNSAFE(table);
}
