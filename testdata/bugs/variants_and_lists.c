/* More wrong members of variants, and more arguments that are not what is fetched. */
#include <stdio.h>
#include <stdlib.h>
#include <stdarg.h>
#include <string.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
typedef enum { NUM, STR, LIST } kind;
typedef struct node { kind k; union { double num; char *str; struct { struct node **items; int n; } list; }; } node;
static node *num(double d) { node *n = malloc(sizeof *n); n->k = NUM; n->num = d; return n; }
static node *str(char *s) { node *n = malloc(sizeof *n); n->k = STR; n->str = s; return n; }
static void drop(node *n) {
  if (n->k == PICK(NUM, STR)) free(n->str); // BUG
}
static double sum(node **all, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) if (PICK(1, all[i]->k == NUM)) s += all[i]->num; // BUG
  return s;
}
static size_t len(node *n) {
  if (n->k PICK(==, !=) STR) return 0;
  return strlen(n->str); // BUG
}
struct tok { int type; union { int i; float f; char c; } v; };
static float as_float(struct tok *t) { return t->v.f; } // BUG
union ev { int type; struct { int type; int x, y; } mouse; struct { int type; char *text; } key; };
static void on_event(union ev *e) {
  if (e->type == 1) printf("%d\n", e->mouse.y);
  else if (e->type == 2) PICK(printf("%d\n", e->mouse.y), puts(e->key.text)); // BUG
}
static long vsum(int n, va_list ap) { long s = 0; while (n--) s += va_arg(ap, long); return s; } // BUG
static long lsum(int n, ...) { va_list ap; va_start(ap, n); long s = vsum(n, ap); va_end(ap); return s; }
static void join(const char *first, ...) { va_list ap; va_start(ap, first); for (const char *s = first; s; s = va_arg(ap, const char *)) puts(s); va_end(ap); } // BUG
static void get(const char *f, ...) {
  va_list ap; va_start(ap, f);
  for (; *f; f++) switch (*f) {
    case 'i': *va_arg(ap, int *) = 1; break;
    case 'n': *va_arg(ap, size_t *) = 1; break; // BUG
  }
  va_end(ap);
}
static void logf_(int level, const char *fmt, ...) { char b[99]; va_list ap; va_start(ap, fmt); vsnprintf(b, sizeof b, fmt, ap); va_end(ap); puts(b); }
static void two(const char *name, ...) { va_list ap; va_start(ap, name); int a = va_arg(ap, int); double b = va_arg(ap, double); va_end(ap); printf("%d %g\n", a, b); } // BUG
int main(int c, char **v) {
  node *all[] = {num(1), str(strdup("x"))};
  printf("%g %zu\n", sum(all, 2), len(all[0]) + len(all[1]));
  drop(all[0]); drop(all[1]);
  struct tok t, u;
  t.type = PICK(0, 1); t.v.PICK(i, f) = 3;
  u.type = PICK(1, 0); u.v.PICK(f, i) = 3;
  as_float(&t);
  union ev e;
  e.type = 1; e.mouse.x = 1; e.mouse.y = 2; on_event(&e);
  e.type = 2; e.key.text = "k"; on_event(&e);
  lsum(2, 1L, PICK(2, 2L));
  join("a", "b", PICK(c, "c"), NULL);
  int i; PICK(int, size_t) n;
  get("in", &i, &n);
  logf_(1, "%s %lld", "x", PICK(c, (long long)c)); // BUG
  two("t", 1, PICK(2, 2.0));
  const char *fmt = c > 1 ? "%d\n" : PICK("%s\n", "%x\n");
  printf(fmt, c); // BUG
  PICK(float, double) x; char word[8];
  sscanf(v[0], "%7s %lf", word, &x); // BUG
  int *heap = malloc(sizeof *heap);
  scanf(PICK("%ld", "%d"), heap); // BUG
}
