/* Each marked line uses an object as a type that it is not. The object gets there in many ways. */
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct user { char *name; int admin; };
struct file { FILE *stream; int mode; };
struct pair { double x, y; };
static volatile long sink;
static void *volatile slot;
static void *hide(void *p) { slot = p; return slot; }

static struct file global_file;
static _Thread_local struct file thread_file;
static void declared(void) {
  struct file local = {0}, many[100] = {0};
  sink = ((struct user *)hide(&local))->admin;       // bad-cast
  sink = ((struct user *)hide(&many[77]))->admin;    // bad-cast
  sink = ((struct user *)hide(&global_file))->admin; // bad-cast
  sink = ((struct user *)hide(&thread_file))->admin; // bad-cast
  sink = ((struct file *)hide(&many[99]))->mode;
}

struct big { long first; struct file files[3]; };
static void by_value(struct big copy, int i) {
  sink = ((struct user *)hide(copy.files + i))->admin; // bad-cast
}

static void variable_length(int n) {
  float values[n];
  memset(values, 0, sizeof values);
  sink = *(int *)hide(&values[n - 1]); // bad-cast
}

static void allocated(int n) {
  struct file *one = calloc(1, sizeof *one);
  struct file *many = calloc(n * 1000000, sizeof *many);
  sink = ((struct user *)hide(one))->admin;           // bad-cast
  ((struct user *)hide(one))->admin = 1;              // bad-cast
  sink = ((struct user *)hide(many + 654321))->admin; // bad-cast
  sink = *(long *)hide(&many[n].mode);                // bad-cast
  sink = *(int *)hide(&many[n].mode);
  many = realloc(many, 3 * sizeof *many);
  sink = ((struct user *)hide(many + 2))->admin; // bad-cast
  free(one);
  free(many);
}

static void first_claim(void) {
  void *fresh = hide(malloc(sizeof(struct pair)));
  ((struct pair *)hide(fresh))->x = 1;
  sink = ((struct user *)hide(fresh))->admin; // bad-cast
  free(fresh);
}

static _Alignas(16) char arena[4096];
static size_t arena_used;
static void *carve(size_t size) {
  void *block = arena + arena_used;
  arena_used += (size + 7) & -8;
  return block;
}
static void carved(void) {
  struct file *f = carve(sizeof *f);
  struct pair *p = carve(sizeof *p);
  f->mode = 1;
  p->y = 2;
  sink = ((struct user *)hide(f))->admin; // bad-cast
  sink = ((struct pair *)hide(p))->y;
}

struct shape { int kind; };
struct circle { struct shape base; double radius; };
struct label { struct shape base; char *text; };
static struct shape *new_shape(size_t size) {
  struct shape *s = calloc(1, size);
  s->kind = 1;
  return s;
}
static void siblings(void) {
  struct shape *s = hide(new_shape(sizeof(struct circle)));
  ((struct circle *)s)->radius = 1;
  struct label *l = hide(s);
  sink = l->base.kind;
  sink = l->text != 0; // bad-cast
  free(s);
}

struct link { struct link *next; };
struct job { char *id; struct link link; };
struct timer { double due; long period; struct link link; };
static void containers(void) {
  struct timer t = {0};
  struct link *l = hide(&t.link);
  sink = ((struct job *)((char *)l - offsetof(struct job, link)))->id != 0; // bad-cast
  sink = ((struct timer *)((char *)l - offsetof(struct timer, link)))->period;
}

static int by_admin(const void *a, const void *b) {
  return ((const struct user *)a)->admin - 1; // bad-cast
}
static void *in_thread(void *argument) {
  sink = ((struct user *)argument)->admin; // bad-cast
  return 0;
}
static jmp_buf back;
static void leap(void) {
  struct pair gone = {0};
  hide(&gone);
  longjmp(back, 1);
}
static void routes(void) {
  static struct file files[2];
  qsort(files, 2, sizeof *files, by_admin);
  pthread_t thread;
  pthread_create(&thread, 0, in_thread, files);
  pthread_join(thread, 0);
  if (!setjmp(back)) leap();
  sink = ((struct pair *)hide(files))->x; // bad-cast
  if (!fork()) _exit(((struct user *)hide(files))->admin); // bad-cast
  wait(0);
}

struct vector { void *data; size_t length, size; };
static void push(struct vector *v, const void *element) {
  v->data = realloc(v->data, (v->length + 1) * v->size);
  memcpy((char *)v->data + v->length++ * v->size, element, v->size);
}
static void *duplicate(const void *original, size_t size) { return memcpy(malloc(size), original, size); }
static void copied(void) {
  struct vector v = {.size = sizeof(struct pair)};
  struct pair p = {1, 2};
  for (int i = 0; i < 50; i++) push(&v, &p);
  sink = ((struct user *)hide((char *)v.data + 40 * v.size))->admin; // bad-cast
  sink = ((struct user *)hide(duplicate(&p, sizeof p)))->admin;      // bad-cast
  sink = *(int *)hide(duplicate(&p, sizeof p)); /* a copy may be meant as mere bytes */
}

static void too_small(size_t size) {
  struct timer *t = malloc(size);
  t->due = 1;
  t->period = 2; // short-allocation
  free(t);
}

int main(int argc, char **argv) {
  struct big big = {0};
  declared();
  by_value(big, argc);
  variable_length(argc + 2);
  allocated(argc);
  first_claim();
  carved();
  siblings();
  containers();
  routes();
  copied();
  too_small(argc * sizeof(double));
  puts("done");
  return 3;
}
