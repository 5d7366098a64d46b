/* A cursor keeps its distance from the start when its array moves, and the fields stay apart. */
#include <stdlib.h>
#include <string.h>
#include "../markers.h"
struct entry { int *key; double weight; };
struct vector { struct entry *begin, *end; };
KEEP void grow(struct vector *v, size_t room) {
  size_t used = (char *)v->end - (char *)v->begin;
  char *fresh = malloc(room);
  memcpy(fresh, v->begin, used);
  v->begin = (struct entry *)fresh, v->end = (struct entry *)(fresh + used);
}
KEEP void push(struct vector *v, int *key) { v->end->key = key, v->end->weight = one, v->end++; }
int main(void) {
  int x, y;
  struct entry *first = malloc(sizeof *first);
  struct vector v = {first, first};
  push(&v, &x), grow(&v, ANY(64)), push(&v, &y);
  MAYALIAS(v.begin[0].key, &x);
  MAYALIAS(v.begin[1].key, &y);
  TYPESAFE(v.begin);
}
