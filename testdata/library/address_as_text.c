/* An address is printed and read back. */
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

int main(void) {
  int x, y, z, never_printed;
  char text[32];
  void *back;
  snprintf(text, sizeof text, "%p", (void *)&x);
  sscanf(text, "%p", &back);
  MAYALIAS(back, &x);
  NOALIAS(back, &never_printed);
  snprintf(text, sizeof text, "%lu", (unsigned long)&y);
  MAYALIAS((void *)strtoul(text, 0, 10), &y);
  unsigned long number;
  snprintf(text, sizeof text, "%lx", (unsigned long)&z);
  sscanf(text, "%lx", &number);
  MAYALIAS((void *)number, &z);
}
