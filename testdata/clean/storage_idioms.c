/* Correct: a fixed pool, arrays behind a header, a flexible member, an intrusive list and a tagged pointer. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
union block { union block *next; char bytes[32]; };
struct pool { union block *spare, blocks[16]; };
static void pool_init(struct pool *p) { for (int i = 0; i < 16; i++) p->blocks[i].next = p->spare, p->spare = &p->blocks[i]; }
static void *pool_take(struct pool *p) { union block *b = p->spare; p->spare = b->next; return b; }
static void pool_give(struct pool *p, void *memory) { union block *b = memory; b->next = p->spare; p->spare = b; }
static void *spare;
static void release(void *p) { *(void **)p = spare; spare = p; }
static void *acquire(void) { void *p = spare; if (!p) return malloc(64); spare = *(void **)p; return p; }
struct point { double x, y; };
struct name { int length; char *text; };
struct matrix { int rows; double *cells; int *pivots; };
struct text { size_t length; char bytes[]; };
struct link { struct link *next; };
struct job { double cost; struct link link; };
struct event { long when; char *what; struct link link; };
#define CONTAINER(p, type) ((type *)((char *)(p) - offsetof(type, link)))
static void add(struct link *head, struct link *l) { l->next = head->next; head->next = l; }
int main(int argc, char **argv) {
  static struct pool pool;
  pool_init(&pool);
  struct point *p = pool_take(&pool);
  p->x = 1;
  pool_give(&pool, p);
  struct name *n = pool_take(&pool);
  n->length = 1;
  p = acquire();
  p->y = 2;
  release(p);
  n = acquire();
  n->text = argv[0];
  struct matrix *m = malloc(sizeof *m + argc * (sizeof(double) + sizeof(int)));
  m->cells = (double *)(m + 1);
  m->pivots = (int *)(m->cells + argc);
  m->cells[0] = m->pivots[0] = 1;
  struct text *t = malloc(offsetof(struct text, bytes) + 4);
  strcpy(t->bytes, "abc");
  struct link jobs = {&jobs}, events = {&events};
  struct job j = {1};
  struct event e = {2, "e"};
  add(&jobs, &j.link), add(&events, &e.link);
  for (struct link *l = jobs.next; l != &jobs; l = l->next) printf("%g\n", CONTAINER(l, struct job)->cost);
  if (events.next != &events) puts(CONTAINER(events.next, struct event)->what);
  printf("%g\n", CONTAINER(jobs.next, struct job)->cost);
  void *marked = (void *)((uintptr_t)&j | 1);
  _Alignas(8) unsigned char packet[32] = {0};
  struct point *sent = (struct point *)(packet + 8);
  sent->x = ((struct job *)((uintptr_t)marked & ~1ul))->cost;
  return *(uint32_t *)packet;
}
