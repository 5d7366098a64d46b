/* Bytes that are copied from outside memory may have any type. */
#include <string.h>
#include "../markers.h"

static float known[8];
void *outside(void *);
#ifdef UNSEEN
void *outside(void *p) { return p; }
#endif
int main(void) {
  int got[8];
  USE(float, known);
  memcpy(got, outside(known), ANY(sizeof got));
  USE(int, got);
  TYPEUNSAFE(got);
}
