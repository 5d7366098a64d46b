/* A member array is handed to a function that indexes it. */
#include "../markers.h"

struct s { double before; int values[8]; double after; };
KEEP void bump(int *values, int i) { values[i]++; }
int main(void) {
  struct s right = {0}, confused = {0};
  bump(right.values, ANY(7)), bump(confused.values, ANY(7));
  USE(double, &right.before), USE(double, &right.after), USE(float, &confused.values[7]);
  TYPESAFE(&right);
  TYPEUNSAFE(&confused);
}
