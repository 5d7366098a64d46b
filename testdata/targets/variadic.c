/* Pointers pass through an ellipsis, in registers and on the stack, and through a copied list. */
#include <stdarg.h>
#include "../markers.h"

KEEP int *nth(int n, va_list ap) {
  while (n--) (void)va_arg(ap, double), (void)va_arg(ap, int);
  return va_arg(ap, int *);
}
KEEP int *pick(int n, ...) {
  va_list ap, copy;
  va_start(ap, n);
  va_copy(copy, ap);
  int *p = nth(n, copy);
  va_end(copy), va_end(ap);
  return p;
}
int main(void) {
  int x, y, apart;
  MAYALIAS(pick(0, &x), &x);
  MAYALIAS(pick(9, .1, 1, .2, 2, .3, 3, .4, 4, .5, 5, .6, 6, .7, 7, .8, 8, .9, 9, &y), &y);
  NOALIAS(pick(0, &x), &apart);
}
