/* Offsets and the size of a pointer come from the target's layout. */
#include <stddef.h>
#include "../markers.h"

struct s { char tag; double value; int *first, *second; };
KEEP void set(struct s *s, int *p, int *q) { s->tag = one; s->value = one; s->first = p; s->second = q; }
KEEP int *at(char *s) { return *(int **)(s + offsetof(struct s, second)); }
int main(void) {
  int x, y;
  struct s right, confused;
  set(&right, &x, &y), set(&confused, 0, 0);
  USE(char, (char *)&confused.first - 1);
  MAYALIAS(at((char *)&right), &y);
  NOALIAS(at((char *)&right), &x);
  TYPESAFE(&right);
  TYPEUNSAFE(&confused);
}
