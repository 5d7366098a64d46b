/* An unordered_set with a stateful hasher and comparator. */
#include <stddef.h>
#include <stdio.h>
#include <unordered_set>
#include "../markers.h"

struct Hash { long seed, mul; size_t operator()(int k) const { return k * mul + seed; } };
int x;
struct Eq { long tolerance; int *counter; KEEP bool operator()(int a, int b) const { MAYALIAS(counter, &x); *(float *)counter = a; return a == b; } };
int main(int argc, char **) {
  std::unordered_set<int, Hash, Eq> s(4, Hash{1, 3}, Eq{0, &x});
  s.insert(argc); s.insert(argc);
  printf("%d", x + 1);
  TYPEUNSAFE(&x);
}
