/* A function pointer from unseen code may be unseen, or one of the module's that escaped. */
#include "../markers.h"

typedef int *(*function)(int *);
function choose(function);
#ifdef UNSEEN
function choose(function f) { return f; }
#endif
static int *noted;
static int *note(int *p) { return noted = p; }
KEEP int *apply(function f, int *p) { return f(p); }
int main(void) {
  int x;
  MAYALIAS(apply(choose(note), &x), &x);
  MAYALIAS(noted, &x);
  TYPEUNSAFE(&x);
}
