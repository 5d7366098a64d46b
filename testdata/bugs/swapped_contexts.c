/* Callbacks are registered with each other's contexts, in three ways. */
#include <stdio.h>
#include <stdlib.h>
struct counter { long hits; };
struct logger { FILE *out; const char *prefix; };
typedef void handler(int, void *);
struct hook { handler *run; void *context; };
struct bus { struct hook hooks[8]; int count; };
static void on_count(int n, void *p) { ((struct counter *)p)->hits += n; } // BUG
static void on_log(int n, void *p) {
  struct logger *l = p; // BUG
  fprintf(l->out, "%s%d\n", l->prefix, n);
}
static void tick(int n, void *p) { ((struct counter *)p)->hits++; } // BUG
static void note(int n, void *p) { fputs(((struct logger *)p)->prefix, stdout); }
static void add(int n, void *p) { ((struct counter *)p)->hits += n; } // BUG
static void say(int n, void *p) { puts(((struct logger *)p)->prefix); }
static void subscribe(struct bus *b, handler *run, void *context) {
  b->hooks[b->count].run = run;
  b->hooks[b->count].context = context;
  b->count++;
}
static void publish(struct bus *b, int n) {
  for (int i = 0; i < b->count; i++) b->hooks[i].run(n, b->hooks[i].context);
}
static void repeat(int times, handler *run, void *context) { while (times--) run(times, context); }
static struct counter total;
static struct logger errors = {0, "! "};
#ifdef FIXED
static const struct hook table[] = {{add, &total}, {say, &errors}};
#else
static const struct hook table[] = {{add, &errors}, {say, &errors}, {add, &total}};
#endif
int main(int argc, char **argv) {
  struct bus b = {0};
  struct counter c = {0};
  struct logger l = {stdout, "> "};
  repeat(2, tick, &c);
  repeat(2, note, &l);
#ifdef FIXED
  subscribe(&b, on_count, &c);
  subscribe(&b, on_log, &l);
#else
  subscribe(&b, on_count, &l);
  subscribe(&b, on_log, &c);
  repeat(2, tick, &l);
#endif
  publish(&b, 1);
  table[argc & 1].run(1, table[argc & 1].context);
}
