/* A copy to outside memory hands over its pointers, and a copy from there brings any that escaped. */
#include <string.h>
#include "../markers.h"

struct big { long pad[3]; int *p; };
struct big *outside(void);
#ifdef UNSEEN
struct big *outside(void) { static struct big b; return &b; }
#endif
KEEP void copy(void *to, void *from) { memcpy(to, from, sizeof(struct big)); }
int main(void) {
  int x;
  struct big sent = {{0}, &x}, got;
  copy(outside(), &sent);
  copy(&got, outside());
  MAYALIAS(got.p, &x);
  TYPEUNSAFE(&x);
  TYPEUNSAFE(got.p);
}
