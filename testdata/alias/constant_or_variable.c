/* One pointer leads to a constant in one call and to a variable in another. */
#include "../markers.h"

struct config { int *value; };
static int x;
static const struct config defaults = {&x};
KEEP int *get(const struct config *c) { return (c ? c : &defaults)->value; }
int main(void) {
  int y;
  struct config own = {&y};
  MAYALIAS(get(0), &x);
  MAYALIAS(get(&own), &y);
}
