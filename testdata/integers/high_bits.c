/* A pointer is boxed in the payload of a NaN. */
#include <stdint.h>
#include <string.h>
#include "../markers.h"

KEEP double box(void *p) { uint64_t u = (uint64_t)p | 0xfffc000000000000; double d; memcpy(&d, &u, 8); return d; }
KEEP void *unbox(double d) { uint64_t u; memcpy(&u, &d, 8); return (void *)(u & 0xffffffffffff); }
int main(void) {
  int x = 0;
  volatile double slot = box(&x);
  MAYALIAS(unbox(slot), &x);
  USE(int, &x), USE(float, unbox(slot));
  TYPEUNSAFE(&x);
}
