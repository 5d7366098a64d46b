/* A generic swap exchanges two pointers one byte at a time. */
#include "../markers.h"

KEEP void swap(char *a, char *b, int n) { while (n--) { char t = *a; *a++ = *b; *b++ = t; } }
int main(void) {
  int x, y, apart, *p = &x, *q = &y;
  swap((char *)&p, (char *)&q, ANY(8));
  MAYALIAS(p, &y);
  MAYALIAS(q, &x);
  NOALIAS(p, &apart);
}
