/* An address is kept in a bit-field, which shares its storage with others. */
#include <stdint.h>
#include "../markers.h"

struct packed { uint64_t kind : 5, address : 48, mark : 1; };
KEEP void set(struct packed *p, void *target) { p->address = (uintptr_t)target; p->kind = one; }
KEEP void *get(struct packed *p) { return (void *)(uintptr_t)p->address; }
int main(void) {
  int x;
  struct packed p = {0};
  set(&p, &x);
  MAYALIAS(get(&p), &x);
  TYPESAFE(&p);
}
