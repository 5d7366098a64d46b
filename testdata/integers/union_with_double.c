/* A pointer is stored, and travels on as the double that shares its bytes. */
#include "../markers.h"

union value { void *p; double d; };
KEEP double out(union value *v) { return v->d; }
KEEP void in(union value *v, double d) { v->d = d; }
int main(void) {
  int x;
  union value a = {&x}, b;
  in(&b, out(&a));
  MAYALIAS(b.p, &x);
}
