/* A copy of an object that points to itself points to the original. */
#include "../markers.h"

struct ring { struct ring *next; int *value; long pad[2]; };
KEEP void copy(struct ring *to, struct ring *from) { *to = *from; }
int main(void) {
  int x;
  struct ring a = {&a}, b;
  copy(&b, &a);
  b.next->value = &x;
  MAYALIAS(a.value, &x);
}
