/* One target of an allocator's function pointer is no allocator. */
#include <stdlib.h>
#include "../markers.h"

static long arena[4];
static void *same_block(size_t n) { return arena; }
static void *(*get)(size_t) = malloc;
KEEP void configure(void) { if (one) get = same_block; }
int main(void) {
  configure();
  void *a = get(8), *b = get(8);
  USE(long, a), USE(double, b);
  MAYALIAS(a, b);
  TYPEUNSAFE(a);
}
