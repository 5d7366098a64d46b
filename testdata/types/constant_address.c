/* An address constant is a pointer, where it is stored and in an initialiser. */
#include "../markers.h"

static int target;
static int *initialised = &target, *right = &target;
KEEP void point(int **p) { *p = &target; }
int main(void) {
  double stored;
  point((int **)&stored);
  USE(double, &stored), USE(double, &initialised), USE(int *, &right);
  TYPEUNSAFE(&stored);
  TYPEUNSAFE(&initialised);
  TYPESAFE(&right);
}
