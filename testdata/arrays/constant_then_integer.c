/* A constant leads out of a leading array, and a variable is then added to the address as an integer. */
#include <stddef.h>
#include <stdint.h>
#include "../markers.h"

struct table { long keys[4]; double between; void *slots[4]; };
int x;
KEEP void *after_pointer(long *keys, unsigned i) {
  return *(void **)((uintptr_t)((char *)keys + offsetof(struct table, slots)) + i * sizeof(void *));
}
KEEP void *in_one_sum(long *keys, unsigned i) {
  return *(void **)((uintptr_t)keys + offsetof(struct table, slots) + i * sizeof(void *));
}
int main(void) {
  struct table a = {0}, b = {0};
  a.slots[1] = b.slots[1] = &x;
  MAYALIAS(after_pointer(a.keys, ANY(1)), &x);
  MAYALIAS(in_one_sum(b.keys, ANY(1)), &x);
}
