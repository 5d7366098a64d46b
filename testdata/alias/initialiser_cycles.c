/* Initialisers point to each other, into the middle of objects and to literals. */
#include "../markers.h"

struct node { struct node *next; int *slot; const char *name; };
static int values[4];
static struct node b, a = {&b, &values[3], "a"}, b = {&a, (int[]){1, 2}, &"name"[2]};
static int *const *const indirect = &a.slot;
KEEP struct node *next(struct node *n) { return n->next; }
KEEP int *get(int *const *const *p) { return **p; }
int main(void) {
  MAYALIAS(next(next(&a)), &a);
  MAYALIAS(next(&b)->slot, values + 3);
  MAYALIAS(get(&indirect), values + 3);
  NOALIAS(next(&b)->slot, &a);
}
