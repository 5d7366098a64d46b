/* A module that needs an unknown symbol is open: its exported symbols may be used. */
// mode: open
#include "../markers.h"

int *exported;
static int *internal, hidden;
int *give(void) { return &hidden; }
void elsewhere(void);
#ifdef UNSEEN
void elsewhere(void) { exported = give(); }
#endif
int main(void) {
  int x = 0;
  internal = &x;
  elsewhere();
  USE(int, internal);
  MAYALIAS(exported, &hidden);
  TYPEUNSAFE(&exported);
  TYPEUNSAFE(&hidden);
  TYPESAFE(&x);
}
