/* Each line with "finding:" has a finding with that evidence, and no other line has one.
 * With "finding N:" it is the Nth. */
#include <stdlib.h>
#define KEEP __attribute__((noinline))
void pause(void);

struct shape { int kind; };
struct circle { struct shape base; double radius, area; };
struct text { struct shape base; int font, glyphs, lines, words, pages; };
struct owner { int *counts; };

static KEEP void *allocate(size_t n) { return calloc(1, n); }

KEEP float pun(int *p) {
  *p += 1;
  pause();
  return *(float *)p * 2; // finding 1: pointer
}

/* Both fields are misread for one reason. */
KEEP void grow(struct circle *c) { c->radius += 1, pause(), c->area *= 3; }
KEEP int measure(struct shape *s) { return ((struct text *)s)->lines * ((struct text *)s)->pages; } // finding 2: call

KEEP void count(struct owner *o, int i) { o->counts[i]++; }
KEEP float misread(struct owner *o, int i) { return ((float *)o->counts)[i] * 2; } // finding 3: merge

/* A test of the tag makes this the least likely. */
KEEP double dispatch(struct shape *s) {
  if (s->kind == 1) return ((struct circle *)s)->radius * 2;
  pause();
  return ((struct text *)s)->glyphs; // finding 4: pointer
}

int main(int argc, char **argv) {
  struct circle *c = allocate(sizeof *c);
  struct owner *o = allocate(sizeof *o);
  o->counts = allocate(8 * sizeof(int));
  grow(c);
  count(o, argc);
  return pun(allocate(sizeof(int))) + measure(&c->base) + misread(o, argc) + dispatch(allocate(sizeof *c)) > 0;
}
