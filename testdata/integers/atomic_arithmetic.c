/* Atomic arithmetic moves a stored pointer, or puts an address where zero was. */
#include <stdint.h>
#include "../markers.h"

KEEP int *take(int **cursor) { return __atomic_fetch_add(cursor, sizeof(int), __ATOMIC_SEQ_CST); }
KEEP void merge(uintptr_t *slot, void *p) { __atomic_fetch_or(slot, (uintptr_t)p, __ATOMIC_SEQ_CST); }
int main(void) {
  int pool[4], x, *cursor = pool, *empty = 0;
  take(&cursor);
  merge((uintptr_t *)&empty, &x);
  MAYALIAS(take(&cursor), pool + 1);
  MAYALIAS(empty, &x);
}
