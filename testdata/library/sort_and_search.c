/* qsort moves elements, and the searches call back with their key and an element. */
#include <search.h>
#include <stdlib.h>
#include "../markers.h"

struct item { long key; int *value; };
static struct item *wanted;
static int compare(const void *a, const void *b) { return ((struct item *)a)->key - ((struct item *)b)->key; }
static int match(const void *key, const void *e) { MAYALIAS(key, wanted); return compare(key, e); }
static int as_floats(const void *a, const void *b) { return *(float *)a > *(float *)b; }
int main(void) {
  int x, y, numbers[2] = {one, one};
  struct item table[3] = {{3, &x}, {2}, {1}}, key = {3}, leaf = {7, &y};
  qsort(table, 3, sizeof *table, compare);
  MAYALIAS(table[2].value, &x);
  TYPESAFE(table);
  wanted = &key;
  MAYALIAS(bsearch(&key, table, 3, sizeof *table, match), table + 2);
  void *root = 0;
  tsearch(&leaf, &root, compare);
  MAYALIAS((*(struct item **)tfind(&(struct item){7}, &root, compare))->value, &y);
  USE(int, numbers);
  qsort(numbers, 2, sizeof *numbers, as_floats);
  TYPEUNSAFE(numbers);
}
