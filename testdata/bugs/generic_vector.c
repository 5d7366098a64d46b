/* A growing array of void * and a hash table each hand an item back as the wrong struct. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct { void **items; size_t count, room; } vector;
typedef struct entry { const char *key; void *value; struct entry *next; } entry;
typedef struct { entry *buckets[16]; } table;
typedef struct { int x, y; } point;
typedef struct { char *text; size_t length; } label;
static void push(vector *v, void *item) {
  if (v->count == v->room) v->items = realloc(v->items, (v->room = v->room * 2 + 1) * sizeof(void *));
  v->items[v->count++] = item;
}
static void *at(vector *v, size_t i) { return i < v->count ? v->items[i] : NULL; }
static entry **slot(table *t, const char *key) { return &t->buckets[key[0] & 15]; }
static void put(table *t, const char *key, void *value) {
  entry *e = malloc(sizeof *e), **head = slot(t, key);
  *e = (entry){key, value, *head};
  *head = e;
}
static void *get(table *t, const char *key) {
  for (entry *e = *slot(t, key); e; e = e->next)
    if (strcmp(e->key, key) == 0) return e->value;
  return NULL;
}
static vector points, labels;
static table places, names;
int main(int argc, char **argv) {
  point *p = calloc(1, sizeof *p);
  label *l = calloc(1, sizeof *l);
  push(&points, p);
  push(&labels, l);
  put(&places, "home", p);
  put(&names, "home", l);
#ifndef FIXED
  push(&points, l);
#endif
  for (size_t i = 0; i < points.count; i++) {
    point *q = at(&points, i); // BUG
    printf("%d\n", q->y);
  }
  printf("%zu\n", ((label *)at(&labels, 0))->length);
  printf("%d\n", ((point *)get(&places, argv[0]))->x);
#ifdef FIXED
  label *name = get(&names, "home");
#else
  label *name = get(&places, "home"); // BUG
#endif
  return name->length > 0;
}
