/* A linked program with main that needs only known libraries is whole, even if some have no model. */
#include <stdio.h>
#include <sys/ioctl.h>
#include "../markers.h"

int exported;
KEEP void bump(int *p) { ++*p; TYPESAFE(p); }
int main(void) {
  struct winsize size;
  ioctl(-1, TIOCGWINSZ, &size);
  bump(&exported);
  fflush(stdout);
  TYPESAFE(&exported);
  TYPEUNSAFE(&size);
}
