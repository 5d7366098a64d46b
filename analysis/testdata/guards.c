/* Each line with "guard:" has one guard, of that kind and status, and no other line has any. The calls
 * on lines with "runs:" have just those typed callees. */
#include <stddef.h>
#include <stdlib.h>

struct point { int x, y; };
struct size { double width; };
struct value { enum { WHOLE, REAL } tag; union { int whole; float real; } as; };
struct device { long id; int (*open)(int); int (*close)(int); };
struct table { long id; double rate; long (*run)(long); };

static int always(void *p) { return ((struct point *)p)->y; }                     // guard: cast proved
static int sometimes(int is_point, void *p) { return is_point == 1 ? ((struct point *)p)->y : 0; } // guard: cast open
static double never(void *p) { return ((struct size *)p)->width; }                // guard: cast wrong
static int typed(struct point *p) { return p->x; }
static int bytes(struct point *p) { return *(char *)p; }
static int tested(struct value *v) { return v->tag == WHOLE ? v->as.whole : 0; }  // guard: member open

static void *take(size_t n) {
  static char slab[256];
  static size_t used;
  return slab + (used += n) - n;
}

static int start(int n) { return n; }
static int stop(int n) { return -n; }
static int other(int n) { return n + 1; }
static long hidden(long n) { return n + 2; }
static int use(struct device *d) { return d->open(1); }     // guard: call proved, runs: start
static int drop(struct device *d) { return d->close(1); }   // guard: call proved, runs: stop other
static int computed(struct table *t) { return t->run(1); }  // guard: call open, runs: hidden

int main(int argc, char **argv) {
  struct point point = {1, 2};
  struct size size = {1};
  struct value value = {WHOLE};
  struct device devices[2] = {{0, start, stop}, {argc, start, other}};
  struct table table = {0};
  void *slot = (char *)&table + argc * offsetof(struct table, run);
  *(void **)slot = (void *)hidden;                          // guard: cast open
  struct size *made = take(sizeof *made);
  made->width = 1;                                          // guard: cast proved
  int sum = always(&point) + sometimes(1, &point) + sometimes(0, &size) + never(&point);
  return sum + typed(&point) + bytes(&point) + tested(&value) + use(&devices[argc]) + drop(&devices[argc]) + computed(&table);
}
