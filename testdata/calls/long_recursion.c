/* A recursion builds a list and another finds its last element. */
#include <stdlib.h>
#include "../markers.h"

struct node { struct node *next; int *value; };
KEEP struct node *build(int n, int *a, int *b, int *c) {
  struct node *l = malloc(sizeof *l);
  l->value = a, l->next = n ? build(n - 1, b, c, a) : 0;
  return l;
}
KEEP int *last(struct node *l) { return l->next ? last(l->next) : l->value; }
int main(void) {
  int x, y, z;
  MAYALIAS(last(build(ANY(5), &x, &y, &z)), &z);
}
