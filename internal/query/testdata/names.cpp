// See names.c.
namespace shapes {
struct Base { int *tag; virtual int *get() { return tag; } };
struct Padding { long unused; virtual ~Padding() {} };
struct Derived : Padding, Base { int *own; };
int *pick(int *p) { return p; }
long *pick(long *p) { return p; }
int *registry;
}
int a, b;
long wide;

int main() {
  shapes::Derived d;
  d.tag = &a;
  d.own = shapes::registry = shapes::pick(&b);
  shapes::Base &base = d;
  return *base.get() + *shapes::pick(&wide); // @virtual
}

//? points-to main:d.tag
//= : 1 object\n.* a\n
//? points-to main:base.tag
//= : 1 object\n.* a\n
//? points-to shapes::registry
//= : 1 object\n.* b\n
//? points-to pick:p
//= : 2 objects
//? points-to @_ZN6shapes4pickEPl:p
//= : 1 object\n.* wide\n
//? points-to Base::get:this->tag
//= : 1 object\n.* a\n
//? callees FILE:@virtual
//= shapes::Base::get\n
//? points-to shapes::pikc:p
//= did you mean shapes::pick\?
