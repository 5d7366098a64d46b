// A virtual function runs only on objects of its own class.
#include <cstdio>
#include "../markers.h"
struct Shape { virtual double area() const = 0; };
struct Circle : Shape { double r = 1; double area() const override { return 3 * r * r; } };
struct Grid : Shape { int w = 2, h = 3; double area() const override { return w * h; } };
int main(int argc, char **) {
  Shape *all[] = {new Circle, new Grid};
  for (int i = 0; i <= (argc & 1); i++) std::printf("%g\n", all[i]->area());
  TYPESAFE(all[0]);
  TYPESAFE(all[1]);
}
