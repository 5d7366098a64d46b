/* A variadic callee is called as a plain one, and a plain one as variadic. */
#include <stdarg.h>
#include "../markers.h"

static int *variadic(int n, ...) {
  va_list ap;
  va_start(ap, n);
  int *p = va_arg(ap, int *);
  va_end(ap);
  return p;
}
static int *plain(int n, int *p) { return p; }
static void *volatile as_plain = variadic, *volatile as_variadic = plain;
int main(void) {
  int x, y;
  MAYALIAS(((int *(*)(int, int *))as_plain)(1, &x), &x);
  MAYALIAS(((int *(*)(int, ...))as_variadic)(1, &y), &y);
}
