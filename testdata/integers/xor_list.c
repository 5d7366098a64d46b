/* A link holds the exclusive or of two addresses. */
#include <stdint.h>
#include "../markers.h"

struct node { uintptr_t link; };
KEEP void join(struct node *n, struct node *a, struct node *b) { n->link = (uintptr_t)a ^ (uintptr_t)b; }
KEEP struct node *other(struct node *n, struct node *from) { return (struct node *)(n->link ^ (uintptr_t)from); }
int main(void) {
  struct node a, b, c;
  join(&b, &a, &c);
  MAYALIAS(other(&b, &a), &c);
  MAYALIAS(other(&b, &c), &a);
}
