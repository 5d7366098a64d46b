/* Correct uses of memory that changes its type, or has none. Nothing here is a finding. */
#include <alloca.h>
#include <netinet/in.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <time.h>

struct point { double x, y; };
struct name { int length; char *text; };
static volatile long sink;
static void *volatile slot;
static void *hide(void *p) { slot = p; return slot; }
static void use_point(void *p) { struct point *q = p; q->x = q->y = 1; sink = ((struct point *)hide(p))->x; }
static void use_name(void *p) { struct name *n = p; n->length = 1; sink = ((struct name *)hide(p))->length; }

/* A pool whose blocks all have one size, so that nothing shows it to be an allocator. */
static void *spare;
static void *take(void) { void *p = spare; if (!p) return malloc(16); spare = *(void **)p; return p; }
static void give(void *p) { *(void **)p = spare; spare = p; }
static void pool(void) {
  for (int i = 0; i < 4; i++) { void *p = take(); i % 2 ? use_point(p) : use_name(p); give(p); }
  static struct point fixed[8];
  for (int i = 0; i < 8; i++) give(&fixed[i]);
  use_point(take());
}

static void *cached;
static void *from_cache(void) { return cached ? cached : (cached = malloc(64)); }
static void scratch(void) {
  use_point(from_cache());
  use_name(from_cache());
  struct point p = {1, 2};
  memcpy(from_cache(), &p, sizeof p);
  sink = ((struct point *)from_cache())->y;
}

struct arena { char bytes[256]; size_t used; };
static void *carve(void *context, size_t size) {
  struct arena *a = context;
  a->used += size;
  return a->bytes + a->used - size;
}
static void arenas(void) {
  struct arena a = {0};
  struct point *p = carve(hide(&a), sizeof *p);
  use_point(p);
  ((struct arena *)hide(&a))->used = 0;
  struct name *n = carve(hide(&a), sizeof *n);
  use_name(n);
  static uint64_t words[64];
  use_point(hide(words + 2));
  use_name(hide(words + 2));
  use_name(alloca(sizeof(struct name)));
}

/* An allocator that splits and joins its blocks writes its headers where objects have been. */
struct block { size_t size; int is_free; struct block *next; };
static _Alignas(16) char heap[1024];
static void *first_fit(size_t size) {
  struct block *b = (struct block *)heap;
  while (!b->is_free) b = b->next;
  struct block *rest = (struct block *)((char *)(b + 1) + size);
  *rest = (struct block){0};
  rest->is_free = 1;
  b->is_free = 0;
  b->next = rest;
  return b + 1;
}
struct wide { double a, b, c, d; };
static void splitting(void) {
  ((struct block *)heap)->is_free = 1;
  struct wide *w = first_fit(sizeof *w);
  w->d = 1;
  ((struct block *)heap)->is_free = 1;
  struct point *p = first_fit(sizeof *p);
  struct name *n = first_fit(sizeof *n);
  use_point(p);
  use_name(n);
}

static void rewritten_in_place(void) {
  struct name *n = malloc(sizeof *n);
  struct point p = {1, 2};
  use_name(n);
  *(struct point *)n = p;
  sink = ((struct point *)hide(n))->y;
}

struct header { size_t size; struct header *previous; };
static void *with_header(size_t size) {
  struct header *h = malloc(sizeof *h + size);
  h->size = size;
  return h + 1;
}
static void headers(void) {
  struct point *p = with_header(sizeof *p);
  struct name *n = with_header(sizeof *n);
  use_point(p);
  use_name(n);
  sink = ((struct header *)hide(p) - 1)->size;
  free((struct header *)hide(p) - 1);
}

#define OBJECT_HEADER struct object *next; unsigned char kind, marked
struct object { OBJECT_HEADER; };
struct text { OBJECT_HEADER; size_t length; char bytes[1]; };
struct table { OBJECT_HEADER; int size; double load; struct table *meta; };
static struct object *new_object(int kind, size_t size) {
  struct object *o = calloc(1, size);
  o->kind = kind;
  return o;
}
static void common_header(int full) {
  struct text *t = (struct text *)new_object(1, offsetof(struct text, bytes) + 3);
  t->length = 2;
  sink = ((struct table *)hide(t))->marked + ((struct object *)hide(t))->marked;
  struct table *reduced = (struct table *)new_object(2, full ? sizeof *reduced : offsetof(struct table, meta));
  reduced->load = 1;
  if (full) reduced->meta = 0;
  sink = ((struct table *)hide(reduced))->size;
}

/* Nodes of several kinds come from one list of blocks that are large enough for each. */
struct node { struct node *next, *parent; int kind; };
struct number_node { struct node base; double value; };
struct text_node { struct node base; char *text; };
static struct node *spare_nodes;
static struct node *new_node(void) {
  struct node *n = spare_nodes;
  if (!n) n = malloc(sizeof(struct number_node));
  spare_nodes = 0;
  return n;
}
static void recycled_nodes(void) {
  struct number_node *number = (struct number_node *)new_node();
  number->value = 1;
  spare_nodes = &number->base;
  struct text_node *text = (struct text_node *)new_node();
  text->text = 0;
  sink = ((struct text_node *)hide(text))->text != 0;
}

/* A block is kept under the type of another struct, which it is never used as. */
struct stream { struct name *state; };
static void handles(void) {
  static struct stream s;
  struct wide *w = malloc(sizeof *w);
  s.state = (struct name *)w;
  w->d = 1;
  sink = ((struct wide *)hide(s.state))->d;
}

static long sum(int *from, int *end) { long s = 0; while (from != end) s += *from++; return s; }
static void end_pointers(void) {
  struct row { int id; void *cells[4]; } rows[2] = {0};
  sink = ((struct row *)hide(rows + 1))->cells[2] != 0;
  void **cell = rows[0].id == 0 ? &((struct row *)hide(rows))->cells[rows[0].id + 3] : 0;
  sink = *cell != 0;
  struct board { void *cells[4]; long score; } board = {0};
  cell = board.score == 0 ? ((struct board *)hide(&board))->cells + (board.score + 4) : 0;
  sink = cell[-1] != 0;
  struct { int values[2]; double after; } s = {{1, 2}, 3};
  sink = sum(hide(s.values), hide(s.values + 2));
}

struct entry { double weight; TAILQ_ENTRY(entry) link; };
TAILQ_HEAD(queue, entry);
static void queues(void) {
  struct queue q = TAILQ_HEAD_INITIALIZER(q);
  struct entry a = {1}, b = {2}, *e;
  TAILQ_INSERT_TAIL(&q, &a, link);
  TAILQ_INSERT_TAIL(&q, &b, link);
  TAILQ_FOREACH_REVERSE(e, &q, queue, link) sink = e->weight;
}

static void sockets(void) {
  struct sockaddr_storage any = {0};
  ((struct sockaddr_in *)hide(&any))->sin_port = 1;
  struct sockaddr_in six = {0};
  sink = ((struct sockaddr *)hide(&six))->sa_family;
}

/* The C library gets memory that has had a type, and hands it back with another. */
static void libraries(void) {
  struct point *p = malloc(sizeof *p);
  use_point(p);
  free(p);
  char *text = strdup("123456789012345");
  sink = *(int *)hide(text);
  free(text);
  struct point *mapped = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  use_point(mapped);
  munmap(mapped, 4096);
  void *again = mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sink = ((struct name *)hide(again))->length;
  time_t now = 0;
  sink = ((struct tm *)hide(gmtime(&now)))->tm_year;
  void *block = malloc(sizeof(struct point));
  use_point(block);
  use_name(realloc(block, 2 * sizeof(struct name)));
}

/* Frames that never return leave no types behind for the kernel's own data. */
static jmp_buf back;
static void deep(int depth, int exits) {
  struct point filler[20];
  for (int i = 0; i < 20; i++) use_point(filler + i);
  if (depth > 0) deep(depth - 1, exits);
  if (exits) pthread_exit(0);
  longjmp(back, 1);
}
static void on_signal(int number, siginfo_t *info, void *context) { sink = ((siginfo_t *)hide(info))->si_signo; }
static void *leaves(void *unused) { deep(40, 1); return 0; }
static void *is_signalled(void *unused) { raise(SIGUSR1); return 0; }
static void abandoned_frames(void) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  sigaction(SIGUSR1, &action, 0);
  if (!setjmp(back)) deep(40, 0);
  raise(SIGUSR1);
  pthread_t thread;
  pthread_create(&thread, 0, leaves, 0);
  pthread_join(thread, 0);
  pthread_create(&thread, 0, is_signalled, 0);
  pthread_join(thread, 0);
}

static void *churn(void *odd) {
  for (int i = 0; i < 20000; i++) {
    struct point *p = malloc(sizeof *p * (1 + i % 70));
    struct name *n = malloc(sizeof *n * (1 + i % 70));
    p[i % 70].x = n[i % 70].length = 0;
    void *volatile hidden[] = {p + i % 70, n + i % 70};
    sink = ((struct point *)hidden[0])->x + ((struct name *)hidden[1])->length;
    free(odd ? (void *)p : n);
    free(odd ? (void *)n : p);
  }
  return 0;
}
static void threads(void) {
  pthread_t all[4];
  for (long i = 0; i < 4; i++) pthread_create(all + i, 0, churn, (void *)(i % 2));
  for (int i = 0; i < 4; i++) pthread_join(all[i], 0);
}

// The first write says nothing of the bytes just behind it.
static void second_element(void) {
  void *block = hide(calloc(16, sizeof(int)));
  *(int *)block = 1;
  sink = *(int *)hide((char *)block + sizeof(int));
  free(block);
}

int main(int argc, char **argv) {
  pool();
  scratch();
  arenas();
  splitting();
  rewritten_in_place();
  headers();
  common_header(argc > 1);
  recycled_nodes();
  handles();
  end_pointers();
  second_element();
  queues();
  sockets();
  libraries();
  abandoned_frames();
  threads();
  puts("done");
}
