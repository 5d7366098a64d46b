/* The two uses meet only through a global pointer. */
#include "../markers.h"

static void *current;
KEEP void enter(void *p) { current = p; }
KEEP void as_float(void) { USE(float, current); }
KEEP void work(void) {
  int local = 0;
  enter(&local);
  USE(int, &local);
  as_float();
  TYPEUNSAFE(&local);
}
int main(void) { work(); }
