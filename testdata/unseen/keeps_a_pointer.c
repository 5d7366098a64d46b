/* Unseen code keeps a pointer from one call to the next, and finds what is stored there later. */
#include "../markers.h"

void deposit(int **), deliver(int **);
#ifdef UNSEEN
static int **kept;
void deposit(int **p) { kept = p; }
void deliver(int **p) { *p = *kept + 1; }
#endif
KEEP void first(int **p) { deposit(p); seen++; }
KEEP int *second(void) { int *p; deliver(&p); return p; }
int main(void) {
  int x[2], *slot = 0;
  first(&slot);
  slot = x;
  MAYALIAS(second(), x + 1);
  TYPEUNSAFE(x);
}
