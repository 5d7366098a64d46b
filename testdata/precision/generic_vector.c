/* A generic growable array that holds only doubles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "../markers.h"

struct vector { char *data; size_t count, size; };
KEEP void push(struct vector *v, void *element) {
  v->data = realloc(v->data, (v->count + 1) * v->size);
  memcpy(v->data + v->count++ * v->size, element, v->size);
}
int main(int argc, char **argv) {
  struct vector v = {0, 0, sizeof(double)};
  double d = argc;
  push(&v, &d);
  printf("%g", ((double *)v.data)[0]);
  TYPESAFE(v.data); // imprecise: the size of an element is not followed through memory
}
