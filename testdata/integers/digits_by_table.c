/* The digits of an address are only indices into a table, and the program reads them back. */
#include <stdint.h>
#include <stdlib.h>
#include "../markers.h"

KEEP void spell(char *text, void *p) {
  for (int i = 0; i < 16; i++) text[i] = "0123456789abcdef"[(uintptr_t)p >> 4 * (15 - i) & 15];
}
int main(void) {
  static int x;
  char text[17] = {0};
  spell(text, &x);
  MAYALIAS((void *)strtoul(text, 0, 16), &x);
}
