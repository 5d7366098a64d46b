/* An address split into page and offset by ldiv, and put together again. */
#include <stdlib.h>
#include "../markers.h"

static int x;
int main(int argc, char **argv) {
  ldiv_t d = ldiv((long)&x, 4096);
  float *f = (float *)(d.quot * 4096 + d.rem);
  x = argc * 3; *f += 1;
  MAYALIAS(f, &x);
  TYPEUNSAFE(&x);
}
