/* Correct: an interpreter's values, structs in registers, variadic structs, atomics and harmless puns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
#include <stddef.h>
#include <stdarg.h>
#include <signal.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <complex.h>
#include <dlfcn.h>
#include <time.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/socket.h>
#include <netdb.h>
#include <assert.h>
struct obj { unsigned char type; struct obj *next; };
struct s { struct obj o; int len; char ch[]; };
struct f { struct obj o; int arity; double k; };
static struct obj *all;
static struct obj *alloc_obj(size_t n, int t) { struct obj *o = malloc(n); o->type = t; o->next = all; all = o; return o; }
#define NEW(T, t) ((T *)alloc_obj(sizeof(T), t))
typedef struct { enum { NIL, NUM, OBJ } t; union { double n; struct obj *o; } as; } value;
static value stack[8], *top = stack;
static void push(value v) { *top++ = v; }
static value pop(void) { return *--top; }
static int is(value v, int t) { return v.t == OBJ && v.as.o->type == t; }
static void add(void) {
  if (top[-1].t != NUM || top[-2].t != NUM) { puts("no"); return; }
  double b = pop().as.n, a = pop().as.n;
  push((value){NUM, {.n = a + b}});
}
static void show(value v) { if (is(v, 1)) printf("%d\n", ((struct s *)v.as.o)->len); else if (is(v, 2)) printf("%d\n", ((struct f *)v.as.o)->arity); }
static int arity(struct obj *o) { assert(o->type == 2); return ((struct f *)o)->arity; }
static void sweep(void) { for (struct obj *o = all; o; o = o->next) switch (o->type) { case 1: ((struct s *)o)->len = 0; break; case 2: ((struct f *)o)->k = 0; } }
struct bits { unsigned a : 3, b : 5; int : 0; long c : 40; };
struct pair { float x, y; }; struct mix { int i; double d; }; struct three { char a, b, c; };
static struct pair flip(struct pair p) { return (struct pair){p.y, p.x}; }
static struct mix mk(void *p) { return *(struct mix *)p; }
static struct three thr(void *p) { return *(struct three *)p; }
static float first(void *p) { return flip(*(struct pair *)p).x; }
typedef void (*anyfn)(void);
static int one(int a) { return a; } static double two(double a, double b) { return a + b; }
static const struct { int n; anyfn f; } fns[] = {{1, (anyfn)one}, {2, (anyfn)two}};
static double call(int i) { return fns[i].n == 1 ? ((int (*)(int))fns[i].f)(1) : ((double (*)(double, double))fns[i].f)(1, 2); }
static void vs(int n, ...) { va_list ap; va_start(ap, n); struct mix m = va_arg(ap, struct mix); long double l = va_arg(ap, long double); char *s = va_arg(ap, char *); printf("%d %Lg %s\n", m.i, l, s); va_end(ap); }
static void tagged(int n, ...) { va_list ap; va_start(ap, n); while (n--) { int t = va_arg(ap, int); if (t) printf("%g", va_arg(ap, double)); else puts(va_arg(ap, char *)); } va_end(ap); }
static uint32_t hash(const void *k, size_t n) { const uint8_t *p = k; uint32_t h = 0; while (n--) h = h * 31 + *p++; return h; }
static void freep(void *p) { free(*(void **)p); }
struct state { void (*step)(struct state *); void *data; };
struct s1 { int a; }; struct s2 { double b; };
static void step2(struct state *s) { ((struct s2 *)s->data)->b++; s->step = 0; }
static void step1(struct state *s) { static struct s2 t; ((struct s1 *)s->data)->a++; s->data = &t; s->step = step2; }
struct hdr { int kind; int len; }; struct m1 { int kind; int len; double x; }; struct m2 { int kind; int len; char *s; };
static void msg(void *p) { int k = *(int *)p; if (k == 1) ((struct m1 *)p)->x++; else puts(((struct m2 *)p)->s); printf("%d", ((struct hdr *)p)->len); }
static void *dup(const void *p, size_t n) { return memcpy(malloc(n), p, n); }
int main(int c, char **v) {
  struct s *s = (struct s *)alloc_obj(sizeof *s + 4, 1); s->len = 3;
  struct f *f = NEW(struct f, 2); f->arity = 1;
  push((value){OBJ, {.o = &s->o}}); push((value){NUM, {.n = 1}}); push((value){NUM, {.n = 2}}); add(); pop(); show(pop()); arity(&f->o); sweep();
  struct bits b = {1, 2, 3}; void *pb = &b; ((struct bits *)pb)->c += ((struct bits *)pb)->b;
  struct pair p = {1, 2}; struct mix m = {1, 2}; struct three t = {0}; first(&p); mk(&m); thr(&t);
  call(c & 1); vs(1, m, 1.0L, "s"); tagged(2, 1, 1.0, 0, "s"); hash(&m, sizeof m);
  __attribute__((cleanup(freep))) struct mix *held = dup(&m, sizeof m); held->d++;
  struct s1 one = {0}; struct state st = {step1, &one}; while (st.step) st.step(&st);
  struct m1 x = {1}; struct m2 y = {2, 0, "y"}; msg(&x); msg(&y);
  _Atomic(struct mix *) ap = &m; atomic_load(&ap)->i++; _Atomic float af = 1; af += 1; _Atomic double ad; atomic_store(&ad, 1.0);
  double complex z = 1 + I; double *parts = (double *)&z; parts[1]++;
  double (*cosine)(double); *(void **)&cosine = dlsym(0, "cos"); if (cosine) cosine(1);
  struct sockaddr_un un = {AF_UNIX}; bind(0, (struct sockaddr *)&un, sizeof un);
  int grid[2][3] = {0}, *flat = (int *)grid; flat[4] = 1; int (*row)[3] = malloc(c * sizeof *row); row[0][1] = 1;
  float xyz[2] = {0}; ((struct pair *)xyz)->y = 1; ((float *)&p)[1] = 2;
  time_t now; time(&now); long long ll = 0; long *lp = (long *)&ll; *lp = 1; unsigned *up = (unsigned *)&c; (*up)++;
  char **words = malloc((c + 1) * sizeof(char *)); words[0] = v[0]; struct mix **ms = calloc(4, sizeof *ms); ms[0] = &m;
  long *big = malloc(c * 2 * sizeof(int)); big[0] = 1; short *half = malloc(2 * c); half[0] = 1;
  printf("%*d %.*s %c %hhd %p %zu %lu %jd %%\n", 1, 2, 3, "s", 'c', 1, (void *)&m, sizeof m, 1ul, (intmax_t)1);
  enum { E } e = E; _Bool yes = 1; printf("%d %d %u %f\n", e, yes, c, 1.f);
  unsigned u; int n; char ch; sscanf(v[0], "%d %x %c%*d%n", &u, &n, &ch, &n);
}
