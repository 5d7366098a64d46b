/* Small and large structures pass through an ellipsis, each as its target has it. */
#include <stdarg.h>
#include "../markers.h"

struct small { int *a, *b; };
struct large { long pad[4]; int **out; int *in; };
KEEP int *from_small(int n, ...) {
  va_list ap;
  va_start(ap, n);
  struct small s = va_arg(ap, struct small);
  va_end(ap);
  return s.b;
}
KEEP void from_large(int n, ...) {
  va_list ap;
  va_start(ap, n);
  struct large l = va_arg(ap, struct large);
  va_end(ap);
  *l.out = l.in;
}
int main(void) {
  int x, y, *out;
  MAYALIAS(from_small(1, (struct small){0, &x}), &x);
  from_large(1, (struct large){{0}, &out, &y});
  MAYALIAS(out, &y);
}
