// Pointers pass through the containers whose code libstdc++ keeps out of line.
#include <list>
#include <set>
#include "../markers.h"

int main() {
  int x[3], y, z, apart;
  std::set<int *> set{x + 1, x, x + 2};
  set.erase(set.begin());
  MAYALIAS(*++set.begin(), x + 2);
  std::list<int *> a{&y}, b{&z}, c;
  a.splice(a.begin(), b);
  a.reverse();
  c.swap(a);
  MAYALIAS(c.front(), &y);
  MAYALIAS(c.back(), &z);
  NOALIAS(c.front(), &apart);
}
