/* A helper copies the rest of a struct from one member onwards. */
#include <stddef.h>
#include <string.h>
#include "../markers.h"

struct conn { int fd; char name[12]; void *user; };
int x;
KEEP void copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }
KEEP void clone(struct conn *to, struct conn *from) { to->fd = from->fd + 1; copy(to->name, from->name, sizeof *to - offsetof(struct conn, name)); }
int main(int argc, char **argv) {
  struct conn a = {argc, "a", &x}, b;
  clone(&b, &a);
  MAYALIAS(b.user, &x);
}
