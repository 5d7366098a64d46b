/* An integer constant that covers whole fields is untyped; one that splits a field is not. */
#include "../markers.h"

struct size { int width, height; };
KEEP void both(void *p) { *(long *)p = 0x200000001; }
KEEP void low_half(void *p) { *(int *)p = 7; }
int main(void) {
  struct size s;
  double split = 0;
  both(&s);
  low_half(&split);
  USE(int, &s.width), USE(int, &s.height), USE(double, &split);
  TYPESAFE(&s);
  TYPEUNSAFE(&split);
}
