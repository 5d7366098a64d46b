// The library calls a replaced operator new, so its memory turns up in the library's objects.
#include <string>
#include "../markers.h"

alignas(16) static char arena[1 << 17];
static char *latest;
static std::size_t used;
void *operator new(std::size_t n) { latest = arena + used; used += (n + 15) & -16; return latest; }
void operator delete(void *) noexcept {}
void operator delete(void *, std::size_t) noexcept {}
int main() {
  std::string s;
  s.reserve(100);
  MAYALIAS(s.data(), latest);
  TYPEUNSAFE(arena);
}
