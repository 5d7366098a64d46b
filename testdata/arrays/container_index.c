/* container_of from a member array, followed only by an indexed access to a later member. */
#include <stddef.h>
#include <stdlib.h>
#include "../markers.h"

struct obj { long id; char name[16]; void *slots[4]; };
#define container_of(p, T, m) ((T *)((char *)(p) - offsetof(T, m)))
int x;
KEEP void set(char *name, int i, void *p) { container_of(name, struct obj, name)->slots[i] = p; }
KEEP char *name_of(struct obj *o) { o->id++; return o->name; }
KEEP void *get(struct obj *o, int i) { return o->slots[i]; }
int main(int argc, char **argv) {
  struct obj *o = calloc(1, sizeof *o);
  set(name_of(o), argc, &x);
  MAYALIAS(get(o, argc), &x);
}
