/* Correct: several types share one place, and a key, an order, a table or a magic number tells them apart. */
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
struct a { int magic; double x; };
struct b { int magic; char *s; };
struct pair { const char *key; void *value; };
static struct pair registry[4];
static int used;
static void set(const char *key, void *value) { registry[used++] = (struct pair){key, value}; }
static void *get(const char *key) {
  for (int i = 0; i < used; i++) if (!strcmp(registry[i].key, key)) return registry[i].value;
  return NULL;
}
static double check(void *p) { struct a *a = p; if (a->magic != 0x1234) return 0; return a->x; }
struct class { size_t size; void (*show)(void *); };
struct object { const struct class *class; };
struct dog { struct object o; double speed; };
struct cat { struct object o; char *name; };
static void show_dog(void *p) { printf("%g\n", ((struct dog *)p)->speed); }
static void show_cat(void *p) { puts(((struct cat *)p)->name); }
static const struct class dog_class = {sizeof(struct dog), show_dog}, cat_class = {sizeof(struct cat), show_cat};
static void *create(const struct class *c) { struct object *o = calloc(1, c->size); o->class = c; return o; }
static int is_dog(void *p) { return ((struct object *)p)->class == &dog_class; }
static void describe(void *p) {
  ((struct object *)p)->class->show(p);
  if (is_dog(p)) ((struct dog *)p)->speed++;
}
static int port_of(const struct sockaddr *address) {
  return address->sa_family == AF_INET ? ((const struct sockaddr_in *)address)->sin_port : ((const struct sockaddr_in6 *)address)->sin6_port;
}
static void swap(void *x, void *y, size_t n) { for (char *p = x, *q = y; n--; p++, q++) { char t = *p; *p = *q; *q = t; } }
static void read_as(void *out, size_t size) {
  if (size == 4) *(int32_t *)out = 1; else if (size == 8) *(int64_t *)out = 1;
}
struct stack { void *items[8]; int top; };
static void push(struct stack *s, void *p) { s->items[s->top++] = p; }
static void *pop(struct stack *s) { return s->items[--s->top]; }
struct header { size_t size; };
static void *tracked(size_t n) { struct header *h = malloc(sizeof *h + n); h->size = n; return h + 1; }
static size_t size_of(void *p) { return ((struct header *)p - 1)->size; }
int main(int argc, char **argv) {
  struct a a = {0x1234, 1};
  struct b b = {0x4321, argv[0]};
  set("a", &a), set("b", &b);
  printf("%g %s %g\n", ((struct a *)get("a"))->x, ((struct b *)get("b"))->s, check(&a) + check(&b));
  struct dog *d = create(&dog_class);
  struct cat *c = create(&cat_class);
  c->name = "c";
  describe(d), describe(c);
  struct sockaddr_in v4 = {AF_INET};
  struct sockaddr_storage any = {AF_INET6};
  int32_t narrow;
  int64_t wide;
  read_as(&narrow, sizeof narrow), read_as(&wide, sizeof wide);
  swap(&narrow, &a.magic, sizeof narrow);
  struct stack s = {0};
  push(&s, &a), push(&s, &b);
  struct b *second = pop(&s);
  struct a *first = pop(&s);
  struct a *held = tracked(sizeof *held);
  held->x = first->x + second->s[0] + size_of(held);
  void *slot = &a;
  ((struct a *)slot)->x++;
  slot = &b;
  puts(((struct b *)slot)->s);
  union { float f; uint32_t u; } pun = {.f = 1};
  return port_of((struct sockaddr *)&v4) + port_of((struct sockaddr *)&any) + pun.u;
}
