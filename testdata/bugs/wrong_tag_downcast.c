/* Downcasts stand behind tests, but for the tag of another type. */
#include <stdio.h>
#include <stdlib.h>
enum kind { CIRCLE, SQUARE, TEXT };
struct shape { enum kind kind; };
struct circle { struct shape base; double radius; };
struct square { struct shape base; int side; };
struct text { struct shape base; char *letters; };
struct message { int type; void *payload; };
static struct shape *make(size_t size, enum kind kind) {
  struct shape *s = calloc(1, size);
  s->kind = kind;
  return s;
}
static struct shape *circle(double r) { struct circle *c = (struct circle *)make(sizeof *c, CIRCLE); c->radius = r; return &c->base; }
static struct shape *square(int n) { struct square *s = (struct square *)make(sizeof *s, SQUARE); s->side = n; return &s->base; }
static struct shape *text(char *t) { struct text *s = malloc(sizeof *s); s->base.kind = TEXT; s->letters = t; return &s->base; }
static double size_of(struct shape *s) {
  switch (s->kind) {
  case CIRCLE: return ((struct circle *)s)->radius;
#ifdef FIXED
  case SQUARE: return ((struct square *)s)->side;
#else
  case SQUARE: return ((struct circle *)s)->radius; // BUG
#endif
  default: return ((struct text *)s)->letters[0];
  }
}
static void handle(int type, void *p) {
  if (type == 1) printf("%d\n", ((struct square *)p)->side); // BUG
  else if (type == 2) printf("%g\n", ((struct circle *)p)->radius);
}
static void deliver(struct message *m) {
  if (m->type == 1) printf("%d\n", ((struct square *)m->payload)->side);
  if (m->type == 2) printf("%g\n", ((struct circle *)m->payload)->radius); // BUG
}
static void post(int type, void *payload) {
  struct message m;
  m.type = type;
  m.payload = payload;
  deliver(&m);
}
int main(int argc, char **argv) {
  struct shape *all[] = {circle(1), square(2), text(argv[0])};
  struct circle c = {{CIRCLE}, 1};
  struct square s = {{SQUARE}, 1};
  for (int i = 0; i < 3; i++) printf("%g\n", size_of(all[i]));
  handle(1, &s);
  handle(2, &c);
  post(1, &s);
  post(2, &c);
#ifndef FIXED
  handle(1, &c);
  post(2, &s);
#endif
}
