/* An address that unseen code gets as an integer, or through an ellipsis, escapes. */
#include <stdarg.h>
#include <stdint.h>
#include "../markers.h"

uintptr_t echo(uintptr_t);
void *last(int, ...);
#ifdef UNSEEN
uintptr_t echo(uintptr_t a) { return a; }
void *last(int n, ...) { va_list ap; va_start(ap, n); return va_arg(ap, void *); }
#endif
int main(void) {
  int x, y;
  MAYALIAS((void *)echo((uintptr_t)&x), &x);
  MAYALIAS(last(1, &y), &y);
  TYPEUNSAFE(&x);
  TYPEUNSAFE(&y);
}
