/* Strictly valid C: t->handlers[n - 1], where an 8-byte array precedes handlers. */
#include <stddef.h>
#include <stdio.h>
#include "../markers.h"

struct table { long n; char name[8]; void (*handlers[8])(void *); };
static void on_event(void *p) { *(float *)p = 1.5f; }
KEEP void set_last(struct table *t, size_t n) { t->n = n; t->handlers[n - 1] = on_event; }
int main(int argc, char **argv) {
  struct table t = {0};
  int counter = argc;
  set_last(&t, argc + 3);
  t.handlers[3](&counter);
  MAYALIAS(t.handlers[3], on_event);
  printf("%d", counter + 1);
  TYPEUNSAFE(&counter);
}
