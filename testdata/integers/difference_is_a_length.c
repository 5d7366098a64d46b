/* A comparison or a difference that stays a number exposes nothing. */
#include <stdint.h>
#include "../markers.h"

KEEP long length(int *from, int *to) { return to - from; }
KEEP int misaligned(void *p) { return (uintptr_t)p % 4 != 0; }
KEEP void *forge(uintptr_t n) { return (void *)(n * n); }
int main(void) {
  int values[4] = {0};
  seen = length(values, values + ANY(3)) > 2 && !misaligned(values);
  USE(int, values);
  NOALIAS(forge(ANY(64ul)), values);
  TYPESAFE(values);
}
