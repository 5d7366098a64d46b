/* Reading the bytes of an int as characters keeps the verdict, though C allows it. */
#include "../markers.h"

KEEP int sum(const unsigned char *p, int n) { int s = 0; while (n--) s += *p++; return s; }
int main(void) {
  int number = 0;
  unsigned char text[4] = {0};
  USE(int, &number);
  seen = sum((unsigned char *)&number, ANY(4)) + sum(text, ANY(4));
  TYPEUNSAFE(&number);
  TYPESAFE(text);
}
