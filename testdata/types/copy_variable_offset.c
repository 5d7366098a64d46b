/* A copy from an offset that is not known brings every type that may be there. */
#include <string.h>
#include "../markers.h"

struct record { long id; double values[3]; };
KEEP void fetch(void *to, char *from, int at) { memcpy(to, from + at, 8); }
KEEP void set(struct record *r, int n) { r->id = n; r->values[1] = n; }
int main(void) {
  struct record r;
  long out;
  set(&r, one);
  fetch(&out, (char *)&r, ANY(16));
  USE(long, &out);
  TYPEUNSAFE(&out);
}
