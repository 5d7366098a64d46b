// Objects do not merge because they share a virtual table or a string literal.
#include "../markers.h"

struct Box {
  const char *name = "box";
  int *content;
  explicit Box(int *p) : content(p) {}
  virtual int *get() { return content; }
};
KEEP int *open(Box *b) { return b->get(); }
int main() {
  int x, y;
  Box a(&x), b(&y);
  MAYALIAS(open(&a), &x);
  MAYALIAS(a.name, b.name);
  NOALIAS(open(&a), open(&b));
  TYPESAFE(&a);
}
