/* One address is the end of an array and the start of the next, and an index may mean either. */
#include "../markers.h"

struct pair { long n; void *low[4], *high[4]; };
static int x, y, z;
KEEP void *at(void **from, long i) { return from[i]; }
KEEP void *last_low(struct pair *p, long i) { p->n++; return at(p->low + 4, i); }
KEEP void *last_low_here(struct pair *p, long i) { p->n++; return (p->low + 4)[i]; }
KEEP void put(struct pair *p, unsigned long i, void *v) { p->n++; p->high[i - 4] = v; }
static struct pair global;
int main(void) {
  struct pair a = {0}, b = {0}, c = {0};
  a.low[3] = &x;
  MAYALIAS(last_low(&a, ANY(-1)), &x);
  b.low[3] = &y;
  MAYALIAS(last_low_here(&b, ANY(-1)), &y);
  put(&c, ANY(7), &z);
  MAYALIAS(c.high[3], &z);
  global.low[3] = &x;
  MAYALIAS(at(global.low + 4, ANY(-1)), &x);
}
