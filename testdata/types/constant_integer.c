/* An integer constant has its type, in a store and in an initialiser. Zero has none. */
#include "../markers.h"

struct size { int width, height; };
KEEP void both(void *p) { *(long *)p = 0x200000001; }
KEEP void low_half(void *p) { *(int *)p = 7; }
KEEP void clear(void *p) { *(long *)p = 0; }
char text[8] = "abc", blank[8];
int main(void) {
  struct size s, cleared;
  double split = 0;
  both(&s);
  clear(&cleared);
  low_half(&split);
  USE(int, &s.width), USE(int, &s.height), USE(double, &split);
  USE(int, &cleared.width), USE(int, text), USE(int, blank);
  TYPEUNSAFE(&s);
  TYPESAFE(&cleared);
  TYPEUNSAFE(text);
  TYPESAFE(blank);
  TYPEUNSAFE(&split);
}
