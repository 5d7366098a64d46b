/* Unseen code gets a structure by value, and returns one in memory. */
#include "../markers.h"

struct big { long pad[3]; int *p; };
struct big echo(struct big);
#ifdef UNSEEN
struct big echo(struct big b) { return b; }
#endif
int main(void) {
  int x;
  MAYALIAS(echo((struct big){{0}, &x}).p, &x);
  TYPEUNSAFE(&x);
}
