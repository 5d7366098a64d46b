/* Rounding an address up moves it forwards by an amount that is not known. */
#include <stdint.h>
#include "../markers.h"

KEEP int **aligned(char *p) { return (int **)(((uintptr_t)p + 15) & ~(uintptr_t)15); }
int main(void) {
  int x;
  _Alignas(16) int *slots[4] = {0};
  *aligned((char *)slots + 1) = &x;
  MAYALIAS(slots[2], &x);
}
