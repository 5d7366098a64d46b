/* Strictly valid C: a helper drops the first k elements of a member array. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "../markers.h"

struct queue { long n; void *items[4]; };
KEEP void move(void **to, void **from, long n) { memmove(to, from, n * sizeof *to); }
KEEP void drop(struct queue *q, int k) { q->n -= k; move(q->items, q->items + k, q->n); }
int main(int argc, char **argv) {
  struct queue q = {4}; int *n = malloc(sizeof *n); *n = argc;
  q.items[2] = n;
  drop(&q, argc + 1);
  MAYALIAS(q.items[0], n);
  printf("%g", *(float *)q.items[0]);
  TYPEUNSAFE(n);
}
