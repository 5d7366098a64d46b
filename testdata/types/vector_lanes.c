/* A vector counts as its lanes. */
#include "../markers.h"

typedef float floats __attribute__((vector_size(16)));
KEEP void twice(floats *v) { *v += *v; }
int main(void) {
  floats right = {0}, confused = {0};
  twice(&right), twice(&confused);
  USE(float, (float *)&right + 3), USE(int, (int *)&confused + 3);
  TYPESAFE(&right);
  TYPEUNSAFE(&confused);
}
