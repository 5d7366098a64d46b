/* A cursor points first at a list's head and then at the links inside its nodes. */
#include "../markers.h"

struct node { int *value; struct node *next; };
KEEP void append(struct node **at, struct node *n) { while (*at) at = &(*at)->next; *at = n; }
int main(void) {
  int x, y;
  struct node a = {&x}, b = {&y}, *head = 0;
  append(&head, &a), append(&head, &b);
  MAYALIAS(head->next->value, &y);
  MAYALIAS(a.next, &b);
}
