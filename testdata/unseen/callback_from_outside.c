/* An exported function calls what it is handed, some calls further down. */
// mode: open
#include "../markers.h"

typedef int *(*function)(int *);
KEEP static int *inner(function f, int *p) { int *q = f(p); seen++; return q; }
KEEP static void middle(function f) {
  int local = 0;
  MAYALIAS(inner(f, &local), &local);
  TYPEUNSAFE(&local);
}
void entry(function f) { middle(f); }
#ifdef UNSEEN
static int *identity(int *p) { return p; }
int main(void) { entry(identity); }
#endif
