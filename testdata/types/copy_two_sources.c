/* Bytes of two types are copied to one place, where only one of them is right. */
#include <string.h>
#include "../markers.h"

KEEP void copy(void *to, void *from) { memcpy(to, from, 32); }
int main(void) {
  int numbers[8] = {0}, target[8];
  float weights[8] = {0};
  USE(int, numbers), USE(float, weights);
  copy(target, numbers);
  copy(target, weights);
  USE(int, target);
  TYPEUNSAFE(target);
}
