// A string's characters are inside it or on the heap, and move with it.
#include <string>
#include "../markers.h"

int main() {
  std::string small("a"), large(100, 'b'), other;
  const char *heap = large.data();
  other.swap(large);
  MAYALIAS(other.data(), heap);
  MAYALIAS(small.c_str(), reinterpret_cast<char *>(&small) + 16);
  int x, *p = &x, *q;
  std::string bytes;
  bytes.append(reinterpret_cast<char *>(&p), ANY(sizeof p));
  std::string(bytes).copy(reinterpret_cast<char *>(&q), sizeof q);
  MAYALIAS(q, &x);
}
