// Pointers to members select a field, a plain function or a virtual one.
#include "../markers.h"

struct Pair {
  int *a, *b;
  int *first() { return a; }
  virtual int *second() { return b; }
};
KEEP int *field(Pair &p, int *Pair::*m) { return p.*m; }
KEEP int *method(Pair &p, int *(Pair::*m)()) { return (p.*m)(); }
int main() {
  int x, y;
  Pair p, q, r;
  p.b = &y, q.a = &x, r.b = &y;
  MAYALIAS(field(p, &Pair::b), &y);
  MAYALIAS(method(q, &Pair::first), &x);
  MAYALIAS(method(r, &Pair::second), &y);
}
