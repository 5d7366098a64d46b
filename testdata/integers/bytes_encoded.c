/* A stored pointer is encoded byte by byte, and decoded elsewhere. */
#include "../markers.h"

KEEP void flip(unsigned char *to, const unsigned char *from, int n) { while (n--) *to++ = *from++ ^ 0x5a; }
int main(void) {
  int x, *from = &x, *to = 0;
  unsigned char wire[8];
  flip(wire, (unsigned char *)&from, ANY(8));
  flip((unsigned char *)&to, wire, ANY(8));
  MAYALIAS(to, &x);
}
