// A program with many kinds of instruction, on which two readers are compared.
#include <stdarg.h>

struct node {
  struct node *next;
  union {
    double real;
    long whole;
  } value;
  unsigned kind : 3;
  char name[5];
};

struct node first = {&first, {1.5}, 2, "one"};
const char *names[] = {"a", first.name + 1};
int (*hook)(struct node);

double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--)
    total += va_arg(list, double);
  va_end(list);
  return -total;
}

long walk(struct node *n, long *shared, int size) {
  int scratch[size];
  for (int i = 0; i < size; i++)
    scratch[i] = i * i % 7;
  for (; n; n = n->next)
    switch (n->kind) {
    case 0:
      n->value.whole = (long)n ^ scratch[n->name[0]];
      break;
    case 1:
      __atomic_fetch_add(shared, hook(*n), __ATOMIC_SEQ_CST);
      break;
    case 5:
      return __sync_val_compare_and_swap(shared, 1, (long)sum(1, n->value.real));
    }
  return size > 2 ? *shared >> 1 : 0;
}
