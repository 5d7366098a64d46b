/* An address is converted to a floating-point number and back. */
#include <stdint.h>
#include "../markers.h"

KEEP double number(void *p) { return (uintptr_t)p; }
KEEP void *pointer(double d) { return (void *)(uintptr_t)d; }
int main(void) {
  int x;
  MAYALIAS(pointer(number(&x)), &x);
}
