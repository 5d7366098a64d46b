/* The library calls a replaced malloc and free, though the module never does. */
#include <stddef.h>
#include "../markers.h"

char *strdup(const char *);
static _Alignas(16) char arena[1 << 16];
static char *volatile latest;
static size_t used;
void *malloc(size_t n) { latest = arena + used; used += (n + 15) & -16; return latest; }
void free(void *p) { TYPEUNSAFE(p); }
int main(int argc, char **argv) {
  char *copy = strdup(argv[0]);
  MAYALIAS(copy, latest);
  TYPEUNSAFE(arena);
}
