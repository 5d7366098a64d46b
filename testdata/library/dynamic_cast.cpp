// dynamic_cast moves a pointer to another base of its object.
#include "../markers.h"

struct Left { int *left; virtual ~Left() {} };
struct Right { int *right; virtual ~Right() {} };
struct Both : Left, Right {};
KEEP Right *across(Left *l) { return dynamic_cast<Right *>(l); }
KEEP Both *down(Right *r) { return dynamic_cast<Both *>(r); }
KEEP void *whole(Right *r) { return dynamic_cast<void *>(r); }
int main() {
  int x, y, apart;
  Both a, b, c;
  a.right = &x, b.left = &y;
  MAYALIAS(across(&a)->right, &x);
  MAYALIAS(down(&b)->left, &y);
  MAYALIAS(whole(&c), &c);
  NOALIAS(across(&a)->right, &apart);
}
