/* One object is handed to code that the module does not contain. */
// native: no
#include <stdlib.h>
#include <string.h>
void TYPESAFE(const void *), TYPEUNSAFE(const void *);
#define KEEP __attribute__((noinline))

void elsewhere(void *);
struct box { int *content; };
KEEP void bump(int *p) { ++*p; }
int main(int argc, char **argv) {
  int inside = argc, apart = argc;
  struct box box = {&inside};
  bump(&inside);
  bump(&apart);
  elsewhere(&box);
  TYPEUNSAFE(&inside);
  TYPESAFE(&apart);
  return 0;
}
