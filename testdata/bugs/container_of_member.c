/* An entry is recovered through the wrong member, and as the wrong struct. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#define CONTAINER(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
struct link { struct link *next, *previous; };
struct timer { void (*fire)(struct timer *); };
struct task { long id; struct link ready; double cost; struct link all; };
struct socket { int fd; char *peer; struct timer timeout; };
struct cache { double rate; struct timer flush; };
static void link_add(struct link *head, struct link *l) {
  l->next = head->next;
  l->previous = head;
  head->next->previous = l;
  head->next = l;
}
#ifdef FIXED
#define MEMBER all
#define OWNER(t) CONTAINER(t, struct socket, timeout)->fd
#else
#define MEMBER ready
#define OWNER(t) (int)CONTAINER(t, struct cache, flush)->rate
#endif
static void expire(struct timer *t) { printf("%d\n", OWNER(t)); } // BUG
static void flush(struct timer *t) { printf("%g\n", CONTAINER(t, struct cache, flush)->rate); }
static void arm(struct timer *t, void (*fire)(struct timer *)) { t->fire = fire; t->fire(t); }
int main(void) {
  struct link all = {&all, &all}, ready = {&ready, &ready};
  struct socket s = {0};
  struct cache c = {0};
  for (int i = 0; i < 3; i++) {
    struct task *t = calloc(1, sizeof *t);
    link_add(&all, &t->all);
    link_add(&ready, &t->ready);
  }
  for (struct link *l = ready.next; l != &ready; l = l->next) printf("%g\n", CONTAINER(l, struct task, ready)->cost);
  for (struct link *l = all.next; l != &all; l = l->next)
    printf("%ld\n", CONTAINER(l, struct task, MEMBER)->id); // BUG
  arm(&s.timeout, expire);
  arm(&c.flush, flush);
}
