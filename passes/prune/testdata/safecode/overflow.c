// The index is the very thing that is checked, so it may leave its array and read the next member.
#include "safecode.h"

static struct { char *table[2], *behind; } s;

int main(int argc, char **argv) {
  pool_register(0, s.table[0] = malloc(8), 8); // want looked-up
  pool_register(0, s.behind = malloc(9), 9);   // want looked-up
  poolcheck(0, ((volatile typeof(s) *)&s)->table[argc + 1], 1);
  return 0;
}
