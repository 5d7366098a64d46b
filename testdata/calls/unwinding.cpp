// A store is made only while an exception unwinds, and a thrown pointer is caught as its base.
#include "../markers.h"

struct First { long pad; };
struct Second { int *value; };
struct Error : First, Second {};
struct Guard { int **slot, *value; ~Guard() { *slot = value; } };
KEEP void fail(Error *e) { if (one) throw e; }
KEEP void guarded(int **slot, int *p, Error *e) { Guard g{slot, p}; fail(e); g.value = nullptr; }
int main() {
  int x, y, *slot = nullptr;
  Error e;
  e.value = &y;
  try {
    try { guarded(&slot, &x, &e); } catch (...) { throw; }
  } catch (Second *s) {
    MAYALIAS(slot, &x);
    MAYALIAS(s->value, &y);
  }
}
