/* A pointer is packed into a hex handle string, as SWIG does. */
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

KEEP void pack(char *s, const void *ptr) { const unsigned char *u = (const unsigned char *)&ptr; for (int i = 0; i < 8; i++) { *s++ = "0123456789abcdef"[u[i] >> 4]; *s++ = "0123456789abcdef"[u[i] & 15]; } }
static int digit(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }
KEEP void *unpack(const char *s) { void *p; unsigned char *u = (unsigned char *)&p; for (int i = 0; i < 8; i++, s += 2) u[i] = digit(s[0]) << 4 | digit(s[1]); return p; }
int main(int argc, char **argv) {
  char h[17]; int *n = malloc(4); *n = argc;
  pack(h, n);
  MAYALIAS(unpack(h), n);
  printf("%g", *(float *)unpack(h));
  TYPEUNSAFE(n);
}
