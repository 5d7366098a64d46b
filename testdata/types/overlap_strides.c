/* Two strided accesses conflict only if some pair of their elements meets. */
#include "../markers.h"

KEEP void ints(char *p, long i) { USE(int, p + 12 * i); }
KEEP void floats(char *p, long i) { USE(float, p + 4 + 8 * i); }
KEEP void even(char *p, long i) { USE(int, p + 8 * i); }
int main(void) {
  _Alignas(8) char meeting[64] = {0}, interleaved[64] = {0};
  ints(meeting, one), floats(meeting, one);
  even(interleaved, one), floats(interleaved, one);
  TYPEUNSAFE(meeting);
  TYPESAFE(interleaved);
}
