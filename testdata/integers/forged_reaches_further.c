/* A forged pointer reads and writes the pointers in an exposed object. */
#include <stdint.h>
#include "../markers.h"

struct box { int *in, *out; };
KEEP uintptr_t mix(uintptr_t a) { return a * 0xf1de83e19937733dul; }
KEEP struct box *unmix(uintptr_t a) { return (struct box *)(a * 0x9e3779b97f4a7c15ul); }
int main(void) {
  int x = 0, y;
  struct box b = {&x, 0};
  struct box *forged = unmix(mix((uintptr_t)&b));
  forged->out = &y;
  USE(int, &x), USE(float, forged->in);
  MAYALIAS(forged->in, &x);
  MAYALIAS(b.out, &y);
  TYPEUNSAFE(&x);
}
