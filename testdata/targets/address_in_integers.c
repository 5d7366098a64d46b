/* An address travels in integers of its own size and of 64 bits, in either byte order. */
#include <stdint.h>
#include "../markers.h"

union wide { uint64_t whole; int *parts[8 / sizeof(int *)]; };
KEEP uint64_t widen(void *p) { return (uintptr_t)p; }
KEEP void store(uintptr_t *slot, uint64_t a) { *slot = a; }
KEEP uint64_t get(union wide *w) { return w->whole; }
KEEP void put(union wide *w, uint64_t v) { w->whole = v; }
KEEP void exchange(int **slot, int *p) { __atomic_exchange_n(slot, p, __ATOMIC_SEQ_CST); }
int main(void) {
  enum { last = 8 / sizeof(int *) - 1 };
  int x, y, z, *p, *q = 0;
  union wide from = {0}, to;
  store((uintptr_t *)&p, widen(&x));
  from.parts[last] = &y;
  put(&to, get(&from));
  exchange(&q, &z);
  MAYALIAS(p, &x);
  MAYALIAS(to.parts[last], &y);
  MAYALIAS(q, &z);
}
