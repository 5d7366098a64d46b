/* Two scalars of one type conflict if they overlap without coinciding. */
#include "../markers.h"

typedef int loose __attribute__((aligned(1)));
KEEP void use(char *p) { USE(loose, p); }
int main(void) {
  char overlapping[12] = {0}, adjacent[12] = {0};
  use(overlapping), use(overlapping + 3);
  use(adjacent + 1), use(adjacent + 5);
  TYPEUNSAFE(overlapping);
  TYPESAFE(adjacent);
}
