/* Inline assembly may do anything with its operands. */
#include "../markers.h"

int main(void) {
  int x, y, z, apart = 0, *out, *slot = 0;
  long number;
  asm("" : "=r"(out) : "0"(&x));
  asm("movq %1, %0" : "=m"(slot) : "r"(&y));
  asm("" : "=r"(number) : "0"((long)&z));
  USE(int, &apart);
  MAYALIAS(out, &x);
  MAYALIAS(slot, &y);
  MAYALIAS((int *)number, &z);
  TYPEUNSAFE(&x);
  TYPEUNSAFE(&slot);
  TYPESAFE(&apart);
}
