/* Allocations are too small: by the size of a pointer, of another element, and behind a wrapper and an arena. */
#include <stdlib.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct node { struct node *left, *right; long key; };
struct small { int id; };
static void *checked(size_t n) { void *p = malloc(n); if (!p) abort(); return p; }
static void *carve(size_t n) {
  static char slab[4096];
  static size_t used;
  used += (n + 15) & ~15ul;
  return slab + used - n;
}
static struct node *leaf(void) { return malloc(sizeof(PICK(struct node *, struct node))); } // BUG
static void fill(void *p) { ((struct node *)p)->key = 1; } // BUG?
int main(int argc, char **argv) {
  struct node *a = checked(sizeof(PICK(a, *a))); // BUG
  long *counts = calloc(argc, sizeof(PICK(int, long))); // BUG
  struct small *s = carve(sizeof *s);
  struct node *b = carve(sizeof *b);
  struct node *c = carve(sizeof(PICK(*s, *c))); // BUG
  void *raw = malloc(PICK(8, 24)); // BUG?
  fill(raw);
  a->key = b->key = c->key = s->id = 1;
  for (int i = 0; i < argc; i++) counts[i] = i;
  return leaf()->key;
}
