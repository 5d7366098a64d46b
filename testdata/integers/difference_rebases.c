/* The difference of two addresses, added to the second, gives the first. */
#include <stdint.h>
#include "../markers.h"

KEEP intptr_t distance(void *to, void *from) { return (intptr_t)to - (intptr_t)from; }
KEEP void *by_integer(void *base, intptr_t d) { return (void *)((intptr_t)base + d); }
int main(void) {
  int x = 0, base;
  MAYALIAS(by_integer(&base, distance(&x, &base)), &x);
  USE(int, &x), USE(float, by_integer(&base, distance(&x, &base)));
  TYPEUNSAFE(&x);
}
