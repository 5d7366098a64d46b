/* A pointer is written to an odd place in a byte buffer, and read back. */
#include <string.h>
#include "../markers.h"

struct stream { int at; char bytes[64]; };
KEEP void put(struct stream *s, void *p, int n) { memcpy(s->bytes + s->at, p, n); s->at += n; }
KEEP void get(struct stream *s, int at, void *p, int n) { memcpy(p, s->bytes + at, n); }
int main(void) {
  int x, y;
  struct { int *a, *b; } pair = {&x, &y};
  int *out;
  struct stream s = {3};
  put(&s, &pair, 16);
  get(&s, 11, &out, 8);
  MAYALIAS(out, &y);
}
