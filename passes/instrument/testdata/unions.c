/* A variant union is followed through all that changes it. Only the marked reads are wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum kind { NUMBER, REAL, TEXT };
struct value { enum kind kind; union { long number; double real; char *text; } as; };
struct small { enum kind kind; union { int number; float real; } as; };
static volatile long sink;

static void set_number(struct value *v, long n) { v->kind = NUMBER; v->as.number = n; }
static void set_real(struct value *v, double d) { v->kind = REAL; v->as.real = d; }
static struct value real(double d) { struct value v; set_real(&v, d); return v; }
static struct small small_real(float f) { struct small s; s.kind = REAL; s.as.real = f; return s; }
static double get(const struct value *v) {
  if (v->kind == NUMBER) return v->as.number;
  if (v->kind == REAL) return v->as.real;
  return v->as.text != 0;
}
static double get_copy(struct value v) { return get(&v); }
static double get_small(const struct small *s) { return s->kind == NUMBER ? s->as.number : s->as.real; }
static int by_value(const void *a, const void *b) { return get(a) - get(b); }
static void fill(double *out) { *out = 2; }

static void swap_bytes(void *a, void *b, size_t size) {
  for (char *p = a, *q = b; size--; p++, q++) { char t = *p; *p = *q; *q = t; }
}

static void right(void) {
  struct value a, b, list[40];
  set_number(&a, 1);
  a = real(2);
  sink = get(&a) + get_copy(a);
  set_number(&b, 1);
  swap_bytes(&a, &b, sizeof a);
  sink = get(&a) + get(&b);
  memset(&b, 0, sizeof b);
  sink = get(&b);
  b.kind = REAL;
  fill(&b.as.real);
  sink = get(&b);

  for (int i = 0; i < 40; i++) i % 3 ? set_number(list + i, 100 - i) : set_real(list + i, i);
  memmove(list + 1, list, 30 * sizeof *list);
  qsort(list, 40, sizeof *list, by_value);
  for (int i = 0; i < 40; i++) sink = get(list + i);

  int ends[2];
  set_number(&a, 1);
  if (pipe(ends) || write(ends[1], &b, sizeof b) < 0 || read(ends[0], &a, sizeof a) < 0) abort();
  sink = get(&a);

  struct value *heap = malloc(sizeof *heap);
  set_real(heap, 1);
  free(heap);
  heap = calloc(1, sizeof *heap);
  sink = get(heap);

  struct small s = {NUMBER};
  s.as.number = 1;
  s = small_real(2);
  sink = get_small(&s);
}

/* The members share a header, which is written through any of them. */
union node {
  struct { enum kind kind; int flags; } base;
  struct { enum kind kind; int flags; long number; } leaf;
  struct { enum kind kind; int flags; union node *left, *right; } pair;
};
static long weigh(const union node *n) {
  if (n->base.kind == NUMBER) return n->leaf.number;
  return n->base.kind == TEXT && n->pair.right;
}
static void shared_header(void) {
  union node *n = calloc(2, sizeof *n);
  n[0].base.kind = TEXT;
  n[1].base.kind = NUMBER;
  n[1].leaf.number = 1;
  n[1].base.flags = 1;
  sink = weigh(n) + weigh(n + 1);
}

static long untested(const struct value *v) {
  return v->as.number; // inactive-member
}
static long after_copy(const struct value *v) {
  return v->as.number; // inactive-member
}
static long under_wrong_tag(const struct value *v) {
  return v->kind == REAL ? v->as.text != 0 : 0; // inactive-member
}
static long untested_small(const struct small *s) {
  return s->as.number; // inactive-member
}

static const struct value constants[] = {{NUMBER, {.number = 1}}, {REAL, {.real = 2}}};
static long of_constant(const struct value *v) {
  return v->as.number; // inactive-member
}

int main(int argc, char **argv) {
  sink = get(constants) + get(constants + 1) + of_constant(constants + argc);
  right();
  shared_header();
  struct value v, *copy = malloc(sizeof v);
  set_real(&v, 1);
  *copy = v;
  sink = untested(&v) + after_copy(copy) + under_wrong_tag(&v);
  struct small two[2];
  two[0].kind = REAL;
  two[0].as.real = 1;
  two[1] = two[0];
  sink = untested_small(&two[1]);
}
