/* A mask leads from the middle of a block to its header. */
#include <stdint.h>
#include <stdlib.h>
#include "../markers.h"

struct block { int *owner; long cells[31]; };
KEEP struct block *header(void *p) { return (struct block *)((uintptr_t)p & -256); }
KEEP struct block *by_remainder(char *p) { return (struct block *)(p - (uintptr_t)p % 256); }
KEEP struct block *by_shifts(void *p, int n) { return (struct block *)((uintptr_t)p >> n << n); }
KEEP struct block *make(int *owner) { struct block *b = aligned_alloc(256, 256); b->owner = owner; return b; }
int main(void) {
  int x, y, z;
  MAYALIAS(header(&make(&x)->cells[9])->owner, &x);
  MAYALIAS(by_remainder((char *)&make(&y)->cells[9])->owner, &y);
  MAYALIAS(by_shifts(&make(&z)->cells[9], ANY(8))->owner, &z);
}
