/* Floats in an initialiser have their type, at their own offsets. */
#include "../markers.h"

struct entry { int key; float weight; };
static struct entry confused[3] = {{1, 0}, {2, 0}, {3, 1.5f}}, right[3] = {{1, 0.5f}, {2, 0}, {3, 1.5f}};
static const double table[4] = {0, 0, 2.5, 0};
KEEP void as_int(const void *p) { USE(int, p); }
int main(void) {
  as_int(&confused[2].weight);
  as_int(&right[one].key);
  as_int(&table[2]);
  TYPEUNSAFE(confused);
  TYPESAFE(right);
  TYPEUNSAFE(table);
}
