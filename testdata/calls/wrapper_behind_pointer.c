/* The allocator is a function pointer in a global table. */
#include <stdlib.h>
#include "../markers.h"

static void *zeroed(size_t n) { return calloc(1, n); }
static struct { void *(*get)(size_t); void (*put)(void *); } memory = {malloc, free};
KEEP void configure(void) { if (one) memory.get = zeroed; }
KEEP void *get(size_t n) { void *p = memory.get(n); if (!p) abort(); return p; }
int main(void) {
  configure();
  int *i = get(4), *confused = get(4);
  float *f = get(4);
  USE(int, i), USE(float, f), USE(int, confused), USE(float, confused);
  NOALIAS(i, f);
  TYPESAFE(i);
  TYPEUNSAFE(confused);
  memory.put(i), memory.put(f);
}
