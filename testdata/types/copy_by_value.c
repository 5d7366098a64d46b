/* A type travels in a structure that is passed or returned in memory. */
#include "../markers.h"

union block { double d[4]; long l[4]; };
KEEP void take(union block b) { USE(long, &b.l[2]); TYPEUNSAFE(&b); }
KEEP union block give(int n) { union block b = {0}; b.d[3] = n; return b; }
int main(void) {
  union block sent = {0}, got = give(one);
  USE(double, &sent.d[2]);
  take(sent);
  USE(long, &got.l[3]);
  TYPEUNSAFE(&got);
}
