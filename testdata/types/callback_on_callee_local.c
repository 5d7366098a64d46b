/* A callback that the caller chooses confuses a local of the callee. */
#include "../markers.h"

KEEP void as_float(void *p) { USE(float, p); }
KEEP void with_local(void (*f)(void *)) {
  int local = 0;
  USE(int, &local);
  f(&local);
  TYPEUNSAFE(&local);
}
int main(void) { with_local(as_float); }
