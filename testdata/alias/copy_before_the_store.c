/* A callee copies fields that only its caller's caller knows, in a loop. */
#include <string.h>
#include "../markers.h"

struct big { long pad[5]; int *p; };
KEEP void copy(void *to, void *from, int n) { memcpy(to, from, n); }
KEEP void twice(void *to, void *from, int n) { char spare[64]; copy(spare, from, n); copy(to, spare, n); }
KEEP void set(struct big *b, int *p) { b->p = p; }
int main(void) {
  int x;
  struct big from = {0}, to;
  for (int i = 0; i < ANY(2); i++) twice(&to, &from, ANY(sizeof to)), set(&from, &x);
  MAYALIAS(to.p, &x);
}
