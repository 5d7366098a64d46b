// A call through a pointer to a member function does not fold the object.
#include "../markers.h"

struct Tool {
  const char *name = "tool"; // the call may read this as the pointer to a virtual table
  int runs = 0;
  double seconds = 0;
  KEEP void count() { runs++; }
  KEEP void time() { seconds += 1; }
};
KEEP void run(Tool *tool, void (Tool::*step)()) { (tool->*step)(); }
int main() {
  Tool tool;
  run(&tool, &Tool::count);
  run(&tool, &Tool::time);
  TYPESAFE(&tool);
}
