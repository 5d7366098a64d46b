/* A wide scalar conflicts with a byte at its far end. */
#include "../markers.h"

int main(void) {
  _Alignas(16) char far[32] = {0}, after[32] = {0};
  USE(__int128, far), USE(char, far + 15), USE(char, far + 16);
  USE(__int128, after), USE(char, after + 16);
  TYPEUNSAFE(far);
  TYPESAFE(after);
}
