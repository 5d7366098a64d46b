// new[] puts a count before the elements, and static objects are destroyed at exit.
#include "../markers.h"

static int x;
struct Slot {
  int *value = nullptr;
  ~Slot() { MAYALIAS(value, &x); }
};
KEEP Slot &instance() { static Slot s; return s; }
int main() {
  Slot *slots = new Slot[ANY(3)];
  double *numbers = new double[ANY(3)]();
  slots[2].value = instance().value = &x;
  USE(double, numbers + 1);
  NOALIAS(slots, numbers);
  TYPESAFE(numbers);
  delete[] slots;
  delete[] numbers;
}
