/* The struct hack with inline storage behind it, as BITMAPINFO is used. */
#include "../markers.h"

struct vec { long n; void *items[1]; };
struct small { struct vec v; void *more[7]; };
int x;
KEEP void add(struct small *s, void *p) { s->v.items[s->v.n++] = p; }
KEEP void *at(struct vec *v, long i) { return v->items[i]; }
int main(int argc, char **argv) {
  struct small s = {0};
  add(&s, 0); add(&s, &x);
  MAYALIAS(s.more[0], &x);
}
