/* The wrong type lies behind a void * in a table of options, a global, a result and a comparison. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
#include <stddef.h>
#include <stdbool.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct opt { const char *name; int kind; void *target; };
static void set_opt(struct opt *o, const char *v) {
  switch (o->kind) {
  case 0: *(int *)o->target = atoi(v); break; // BUG
  case 1: *(double *)o->target = atof(v); break;
  }
}
static PICK(bool, int) verbose; static double ratio; static int level;
static struct opt opts[] = {{"v", 0, &verbose}, {"r", 1, &ratio}, {"l", 0, &level}};
struct config { PICK(short, int) port; long timeout; };
static const struct { size_t offset; } fields[] = {{offsetof(struct config, port)}};
static int cmp_long(const void *a, const void *b) { return *(const long *)a < *(const long *)b; } // BUG
static int cmp_str(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }
struct item { int id; char name[12]; };
struct other { double w; int n; int m; };
static int by_id(const void *k, const void *e) { return *(const int *)k - ((const struct item *)e)->id; }
enum color { RED, GREEN };
static void get_enum(void *out) { *(uint64_t *)out = 1; } // BUG
struct node { struct node *next; int v; };
static void push(struct node **head, struct node *n) { n->next = *head; *head = n; }
static void *slot;
static void remember(void *p) { slot = p; }
static int recall(void) { return ((struct item *)slot)->id + ((struct item *)slot)->name[3]; } // BUG
static void *make(void) { struct PICK(other, item) *o = calloc(1, sizeof *o); return o; }
static int lookup(const char *k, void **out) { static struct PICK(other, item) o; *out = &o; return k != 0; }
struct named { char name[16]; int age; };
struct pos { int x, y; };
static int y_of(void *p) { return ((struct pos *)p)->y; } // BUG
int main(int c, char **v) {
  for (int i = 0; i < 3; i++) set_opt(&opts[i], v[0]);
  PICK(int, long) numbers[4] = {3, 1, 2, 0};
  qsort(numbers, 4, sizeof numbers[0], cmp_long);
  qsort(v, c, sizeof *v, cmp_str);
  struct item items[2] = {0};
  struct PICK(other, item) *hit = bsearch(&c, items, 2, sizeof *items, by_id); // BUG
  if (hit) printf("%d\n", hit->PICK(m, id));
  PICK(enum color, uint64_t) col;
  get_enum(&col);
  struct PICK(other, item) o = {0};
  remember(&o);
  struct item *made = make(); // BUG
  made->id = 1;
  void *found;
  if (lookup("a", &found)) printf("%d\n", ((struct item *)found)->id); // BUG
  struct PICK(named, pos) n = {0};
  uintptr_t handle = (uintptr_t)&o;
  printf("%d\n", ((struct item *)handle)->id); // BUG
  return recall() + y_of(&n);
}
