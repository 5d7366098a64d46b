/* container_of is applied to an object that is in no container. */
#include <stddef.h>
#include "../markers.h"

struct link { int used; };
struct item { double weight; struct link link; };
KEEP void weigh(struct link *l) {
  if (l->used) ((struct item *)((char *)l - offsetof(struct item, link)))->weight += 1;
}
int main(void) {
  struct link alone = {0};
  struct item whole = {0, {1}};
  weigh(&alone), weigh(&whole.link);
  TYPEUNSAFE(&alone);
  TYPESAFE(&whole);
}
