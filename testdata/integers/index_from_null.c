/* An address is used as an index from the null pointer. */
#include <stdint.h>
#include "../markers.h"

KEEP void *from_null(uintptr_t address) { return (char *)0 + address; }
int main(void) {
  int x;
  MAYALIAS(from_null((uintptr_t)&x), &x);
}
