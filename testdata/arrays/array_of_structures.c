/* An index over structures keeps their fields apart. */
#include <stdlib.h>
#include "../markers.h"

struct entry { int *key; double weight; int *value; };
KEEP void put(struct entry *e, int i, int *k, int *v) { e[i].key = k; e[i].weight = i; e[i].value = v; }
int main(void) {
  int k, v;
  struct entry *table = calloc(ANY(8), sizeof *table);
  put(table, ANY(5), &k, &v);
  MAYALIAS(table[5].key, &k);
  MAYALIAS(table[ANY(5)].value, &v);
  NOALIAS(table[5].key, &v);
  TYPESAFE(table);
}
