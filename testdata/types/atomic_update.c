/* An atomic update or comparison uses its bytes as its operand's type. */
#include "../markers.h"

KEEP void add(int *p, int n) { __atomic_fetch_add(p, n, __ATOMIC_SEQ_CST); }
KEEP int replace(long *p, long old, long new) { return __sync_bool_compare_and_swap(p, old * 2, new * 2); }
KEEP void exchange(long *p, long n) { seen = __atomic_exchange_n(p, n * 3, __ATOMIC_SEQ_CST) > 0; }
int main(void) {
  float added = 0;
  double replaced = 0, exchanged = 0;
  int counter = 0;
  add((int *)&added, one), add(&counter, one);
  replace((long *)&replaced, ANY(0), one);
  exchange((long *)&exchanged, one);
  USE(float, &added), USE(double, &replaced), USE(double, &exchanged), USE(int, &counter);
  TYPEUNSAFE(&added);
  TYPEUNSAFE(&replaced);
  TYPEUNSAFE(&exchanged);
  TYPESAFE(&counter);
}
