/* A callee uses a global by its name and, as another type, through its argument. */
#include "../markers.h"

static int shared, apart;
KEEP void both(float *f) { USE(int, &shared), USE(float, f); }
KEEP void as_int(int *p) { USE(int, p); }
int main(void) {
  both((float *)&shared);
  as_int(&apart);
  TYPEUNSAFE(&shared);
  TYPESAFE(&apart);
}
