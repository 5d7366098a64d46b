// What a look-up gives back may lead to other objects.
#include "custom.h"

struct box { char *inner; long pad; };

int main(void) {
  char *idle = malloc(8), *counted = malloc(9), *ignored = malloc(10);
  watch(8, idle);                            // want no-lookup
  int failed = watch_checked(9, counted);    // want fixed
  watch_checked(10, ignored);                // want no-lookup

  struct box *a = malloc(sizeof *a);
  watch(sizeof *a, a);                       // want looked-up
  watch(11, a->inner = malloc(11));          // want kept
  base_of(((struct box *)base_of(&a->pad))->inner);

  struct box *b = malloc(sizeof *b);
  struct region found;
  watch(sizeof *b, b);                       // want looked-up
  watch(12, b->inner = malloc(12));          // want kept
  region_of(&b->pad, &found);
  base_of(((struct box *)found.base)->inner);

  forget(idle);                              // want not-registered
  forget(counted);                           // want releases
  forget(a);                                 // want releases
  return failed;
}
