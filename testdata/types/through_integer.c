/* The second type is given through an address that was an integer for a while. */
#include <stdint.h>
#include "../markers.h"

KEEP void as_float(uintptr_t address) { USE(float, address + 4); }
int main(void) {
  int confused[2] = {0}, apart = 0;
  USE(int, confused + 1), USE(int, &apart);
  as_float((uintptr_t)confused);
  TYPEUNSAFE(confused);
  TYPESAFE(&apart);
}
