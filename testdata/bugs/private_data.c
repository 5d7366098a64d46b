/* The wrong struct is kept in an integer, a device, a timer, a queue and a tree. */
#include <stdio.h>
#include <stdlib.h>
#include <stdint.h>
#include <stddef.h>
#include <string.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct a { int id; double w; };
struct b { char *s; long n; };
static int use_handle(uintptr_t h) { return ((struct a *)h)->id; } // BUG
struct holder { intptr_t user; };
static double use_holder(struct holder *h) { return ((struct a *)h->user)->w; } // BUG
struct ops { int (*read)(void *self); };
struct dev { const struct ops *ops; void *priv; };
static int read_a(void *self) { return ((struct a *)self)->id; } // BUG
static int read_b(void *self) { return ((struct b *)self)->n; }
static const struct ops ops_a = {read_a}, ops_b = {read_b};
static int poll(struct dev *d) { return d->ops->read(d->priv); }
struct timer { void (*cb)(struct timer *); void *data; };
static void on_a(struct timer *t) { printf("%g\n", ((struct a *)t->data)->w); } // BUG
static void on_b(struct timer *t) { puts(((struct b *)t->data)->s); }
static void timer_start(struct timer *t, void (*cb)(struct timer *)) { t->cb = cb; }
static void run(struct timer **ts, int n) { for (int i = 0; i < n; i++) ts[i]->cb(ts[i]); }
struct queue { void *ring[8]; unsigned head, tail; };
static void enqueue(struct queue *q, void *p) { q->ring[q->tail++ % 8] = p; }
static void *dequeue(struct queue *q) { return q->head == q->tail ? NULL : q->ring[q->head++ % 8]; }
struct array { char *bytes; size_t size, count; };
static void array_add(struct array *v, const void *e) { memcpy(v->bytes + v->size * v->count++, e, v->size); }
static void *array_at(struct array *v, size_t i) { return v->bytes + i * v->size; }
struct base { int type; };
struct d1 { struct base b; double x; };
struct d2 { struct base b; char *s; };
static double x_of(struct base *b) { return ((struct d1 *)b)->x; } // BUG
struct tree { struct tree *l, *r; void *val; };
static struct tree *insert(struct tree *t, void *v) { if (!t) { t = calloc(1, sizeof *t); t->val = v; } else t->l = insert(t->l, v); return t; }
static long total(struct tree *t) { return t ? ((struct b *)t->val)->n + total(t->l) + total(t->r) : 0; } // BUG
int main(void) {
  struct a a = {0}; struct b b = {"b"};
  use_handle((uintptr_t)&PICK(b, a));
  struct holder h = {(intptr_t)&PICK(b, a)};
  use_holder(&h);
  struct dev d1 = {&ops_a, &PICK(b, a)}, d2 = {&ops_b, &b};
  poll(&d1); poll(&d2);
  struct timer t1, t2, *all[] = {&t1, &t2};
  t1.data = &PICK(b, a); timer_start(&t1, on_a);
  t2.data = &b; timer_start(&t2, on_b);
  run(all, 2);
  struct queue jobs = {0}, logs = {0};
  enqueue(&jobs, &a); enqueue(&logs, &b); enqueue(&jobs, &PICK(b, a));
  for (struct a *j; (j = dequeue(&jobs));) printf("%d\n", j->id); // BUG
  for (struct b *l; (l = dequeue(&logs));) puts(l->s);
  struct array arr = {malloc(64), sizeof b};
  array_add(&arr, &b);
  printf("%ld\n", ((struct b *)array_at(&arr, 0))->n);
  struct PICK(d2, d1) d = {{1}};
  struct d1 fine = {{0}};
  x_of(&d.b); x_of(&fine.b);
  struct tree *root = insert(NULL, &b);
  root = insert(root, &PICK(a, b));
  return total(root);
}
