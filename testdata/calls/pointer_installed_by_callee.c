/* An indirect call installs the target of the same call's next round. */
#include "../markers.h"

struct machine { void (*step)(struct machine *); int *in, *out; };
static void finish(struct machine *m) { m->out = m->in; m->step = 0; }
static void middle(struct machine *m) { m->step = finish; }
static void begin(struct machine *m) { m->step = middle; }
KEEP void run(struct machine *m) { while (m->step) m->step(m); }
int main(void) {
  int x;
  struct machine m = {begin, &x};
  run(&m);
  MAYALIAS(m.out, &x);
}
