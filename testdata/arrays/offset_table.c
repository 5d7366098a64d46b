/* Fields are reached through offsets that a table holds. */
#include <stddef.h>
#include "../markers.h"

struct options { int level; char *name; double ratio; };
static const struct { size_t offset; } fields[] = {{offsetof(struct options, level)}, {offsetof(struct options, name)}};
KEEP void set(struct options *o, int field, char *v) { *(char **)((char *)o + fields[field].offset) = v; }
int main(void) {
  char name[4];
  struct options o = {0};
  set(&o, one, name);
  MAYALIAS(o.name, name);
}
