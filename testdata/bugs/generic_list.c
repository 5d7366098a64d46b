/* Two lists share one generic implementation, and each gets or gives one object of the wrong type. */
#include <stdio.h>
#include <stdlib.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct node { struct node *next; void *item; };
struct list { struct node *head, *tail; };
struct user { char *name; long id; };
struct group { double weight; int size; };
struct role { short level; float share; };
struct server { int port; struct list *users, *groups; struct list roles; };
static struct list *list_new(void) { return calloc(1, sizeof(struct list)); }
static void list_add(struct list *l, void *item) {
  struct node *n = calloc(1, sizeof *n);
  n->item = item;
  if (l->tail) l->tail->next = n; else l->head = n;
  l->tail = n;
}
static void *list_first(struct list *l) { return l->head->item; }
static void list_each(struct list *l, void (*visit)(void *)) {
  for (struct node *n = l->head; n; n = n->next) visit(n->item);
}
static void show_group(void *p) { printf("%g\n", ((struct group *)p)->weight); }
static void show_role(void *p) { printf("%g\n", ((struct role *)p)->share); } // BUG
static long sum_ids(struct server *s) {
  long sum = 0;
  for (struct node *n = s->users->head; n; n = n->next) {
    struct user *u = n->item; // BUG
    sum += u->id;
  }
  return sum;
}
static int first_size(struct server *s) {
  return ((struct PICK(user, group) *)list_first(s->groups))->PICK(id, size); // BUG
}
int main(void) {
  struct server s = {80, list_new(), list_new()};
  struct user *u = calloc(1, sizeof *u);
  struct group *g = calloc(1, sizeof *g);
  struct role *r = calloc(1, sizeof *r);
  list_add(s.users, u);
  list_add(s.groups, g);
  list_add(&s.roles, r);
  list_add(PICK(s.users, s.groups), g);
  list_each(s.groups, show_group);
  list_each(PICK(s.groups, &s.roles), show_role);
  printf("%ld %d\n", sum_ids(&s), first_size(&s));
}
