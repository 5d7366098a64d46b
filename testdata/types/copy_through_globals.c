/* A type travels through a global buffer, between functions that share nothing else. */
#include <string.h>
#include "../markers.h"

static char mailbox[32];
KEEP void post(int n) { double d[4] = {n, n, n, n}; USE(double, d); memcpy(mailbox, d, n); }
KEEP void collect(int n) {
  long l[4];
  memcpy(l, mailbox, n);
  USE(long, l);
  TYPEUNSAFE(l);
}
int main(void) { post(ANY(32)); collect(ANY(32)); }
