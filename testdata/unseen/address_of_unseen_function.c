/* One target of an indirect call has a body, and the other is unseen. */
#include "../markers.h"

void elsewhere(int *);
#ifdef UNSEEN
void elsewhere(int *p) {}
#endif
static void here(int *p) { USE(int, p); }
static void (*const table[])(int *) = {here, elsewhere};
KEEP void dispatch(int i, int *p) { table[i](p); seen++; }
KEEP void apply(void (*f)(int *), int *p) { f(p); seen++; }
int main(void) {
  int listed = 0, passed = 0;
  dispatch(one, &listed);
  apply(elsewhere, &passed);
  TYPEUNSAFE(&listed);
  TYPEUNSAFE(&passed);
}
