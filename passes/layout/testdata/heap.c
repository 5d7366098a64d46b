// Each allocation says what it is with debug info, and then without: "// is COUNT x TYPE | COUNT x TYPE".
// A struct is given by its members, and ? is a count that is not constant.
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

struct point { double x, y; };
struct particle { int id; struct point at; struct particle *next; };
struct text { long length; short units[]; };

KEEP static void *wrapper(size_t n) {
  void *p = malloc(n);
  if (!p) abort();
  return p;
}

KEEP static void move(volatile struct particle *p, int i) {
  p[i].id = i, p[i].at.x = i, p[i].at.y = i, p[i].next = (struct particle *)p;
}

KEEP static void halve(volatile float *p, int i) { p[i] = i * 0.5f; }
KEEP static void label(volatile struct text *t, unsigned i) { t->length = i, t->units[i] = i; }

void *volatile sink;

int main(int argc, char **argv) {
  struct particle *some = malloc(3 * sizeof *some);  // is 3 x {0:int32_t 8:double 16:double 24:ptr}
  struct particle *many = calloc(argc, sizeof *many); // is ? x {0:int32_t 8:double 16:double 24:ptr}
  void *untold = wrapper(64);                        // is 2 x {0:int32_t 8:double 16:double 24:ptr}
  void *floats = wrapper(20);                        // is 5 x float
  unsigned *counts = malloc(24);                     // is 6 x uint32_t | 6 x int32_t
  struct text *text = malloc(sizeof *text + 2 * argc); // is 1 x {0:int64_t 8:int16_t[]}
  void *unused = malloc(7);                          // is 7 x void
  move(some, argc), move(many, argc), move(untold, argc);
  halve(floats, argc);
  label(text, argc);
  ((volatile unsigned *)counts)[argc] = argc;
  sink = unused;
  return 0;
}
