/* A structure holds a pointer into its own array. */
#include "../markers.h"

struct stack { double limit; int **top; int *slots[8]; float load; };
KEEP void reset(struct stack *s, unsigned i) { s->top = s->slots + i % 8; }
KEEP void push(struct stack *s, int *p) { *s->top++ = p; }
int main(void) {
  int x, y;
  struct stack s = {0};
  reset(&s, ANY(2));
  push(&s, &x), push(&s, &y);
  MAYALIAS(s.slots[2], &x);
  MAYALIAS(s.slots[3], &y);
  MAYALIAS(s.top, &s.slots[4]);
}
