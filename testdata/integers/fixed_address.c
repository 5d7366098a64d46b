/* An address that is only a number is not safe. */
#include "../markers.h"

int main(void) {
  int *device = (int *)0x40001000;
  if (!one) USE(int, device);
  TYPEUNSAFE(device);
}
