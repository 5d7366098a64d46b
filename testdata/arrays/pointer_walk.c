/* A pointer that walks through an array, forwards or backwards, reaches each element. */
#include "../markers.h"

struct entry { int *key; float weight; };
KEEP void forwards(struct entry *e, struct entry *end, int *k) { for (; e != end; e++) e->key = k; }
KEEP void backwards(struct entry *e, struct entry *end, int *k) { while (end != e) (--end)->key = k; }
int main(void) {
  int k;
  struct entry a[5] = {0}, b[5] = {0};
  forwards(a, a + 5, &k), backwards(b, b + 5, &k);
  USE(float, &a[2].weight);
  MAYALIAS(a[4].key, &k);
  MAYALIAS(b[0].key, &k);
  TYPESAFE(a);
}
