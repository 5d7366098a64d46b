/* A list in a structure is started twice, and each function in it is called. */
#include <stdarg.h>
#include "../markers.h"

struct cursor { int count; va_list ap; };
static int *from_first, *from_second;
static void first(int *p) { from_first = p; }
static void second(int *p) { from_second = p; }
KEEP void call_each(struct cursor *c, int *p) { for (int i = 0; i < c->count; i++) va_arg(c->ap, void (*)(int *))(p); }
KEEP int *run(int *p, int n, ...) {
  struct cursor c = {n};
  va_list again;
  va_start(c.ap, n), va_start(again, n);
  call_each(&c, p);
  MAYALIAS(va_arg(again, void *), first);
  va_end(c.ap), va_end(again);
  return from_second;
}
int main(void) {
  int x;
  MAYALIAS(run(&x, 2, first, second), &x);
}
