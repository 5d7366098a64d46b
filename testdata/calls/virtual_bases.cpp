// Calls and casts adjust this, for second and for virtual bases.
#include "../markers.h"

struct Root { int *root = nullptr; virtual ~Root() {} };
struct Left : virtual Root { virtual int *left() = 0; };
struct Right : virtual Root { virtual void keep(int *) = 0; virtual Right *self() = 0; };
struct Both : Left, Right {
  int *kept = nullptr;
  int *left() override { return kept; }
  void keep(int *p) override { kept = p; }
  Both *self() override { return this; }
};
KEEP void set(Right *r, int *p, int *q) { r->self()->keep(p); r->root = q; }
KEEP int *get(Left *l) { return l->left(); }
KEEP int *root(Left *l) { return l->root; }
int main() {
  int x, y;
  Both b;
  set(&b, &x, &y);
  MAYALIAS(get(&b), &x);
  MAYALIAS(root(&b), &y);
}
