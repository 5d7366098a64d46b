// std::max returns a reference to a member or to a local. That does not make them one object.
#include <algorithm>
#include <cstdio>
#include "../markers.h"
struct Box { int id; long width; double height; };
int main(int argc, char **) {
  Box b{argc, 2, 3};
  long least = argc;
  long w = std::max(b.width, least);
  std::printf("%d %ld %g\n", b.id, w, b.height);
  TYPESAFE(&b);
  TYPESAFE(&least);
}
