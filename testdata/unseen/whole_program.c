/* With --whole-program, unseen code touches only what it is handed. */
// mode: whole-program
#include "../markers.h"

int exported, handed;
void elsewhere(int *);
#ifdef UNSEEN
void elsewhere(int *p) {}
#endif
KEEP void bump(int *p) { ++*p; TYPESAFE(p); }
int main(void) {
  elsewhere(&handed);
  bump(&exported);
  TYPESAFE(&exported);
  TYPEUNSAFE(&handed);
}
