/* dynamic_cast to a base without virtual functions, which may lie at any offset (here 12). */
#include "../markers.h"

struct Shape { virtual ~Shape() {} int id = 1; };
struct Tagged { int tag = 2; };
struct Circle : Shape, Tagged {};
KEEP Tagged *tagged(Shape *s) { return dynamic_cast<Tagged *>(s); }
int main() {
  Circle *c = new Circle;
  Tagged *t = tagged(c);
  MAYALIAS(&t->tag, &c->tag);
  return t->tag != 2;
}
