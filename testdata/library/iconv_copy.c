/* A conversion that changes nothing moves bytes, and so addresses. */
#include <iconv.h>
#include "../markers.h"

static int x;
int main(void) {
  void *p = &x, *q = 0;
  char *in = (char *)&p, *out = (char *)&q;
  size_t a = sizeof p, b = sizeof q;
  iconv(iconv_open("L1", "L1"), &in, &a, &out, &b);
  MAYALIAS(q, &x);
}
