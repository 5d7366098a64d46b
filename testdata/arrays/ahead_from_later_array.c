/* A pointer starts at the second of two arrays. The constant that leads out of them from there would
   stay inside if it were added to the start of the first. */
#include <stddef.h>
#include "../markers.h"

struct table { short kind; void *rows[3][2]; char name[8]; void *spare; void *slots[8]; } table;
volatile unsigned six = 6, zero;
int x;
KEEP void **same(void **slots) { return zero ? NULL : slots; }
KEEP void *slot(char *name, unsigned i) {
  return same(((struct table *)(name - offsetof(struct table, name)))->slots)[i % 8];
}
KEEP void *by_name(struct table *t) { return t->rows[zero][0] ? NULL : slot(t->name, six); }
int main(void) {
  table.slots[6] = &x;
  MAYALIAS(by_name(&table), &x);
}
