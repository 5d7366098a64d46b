/* A type travels through memcpy, to the offset that its bytes go to. */
#include <string.h>
#include "../markers.h"

struct pair { int count; float weight; };
KEEP void copy(void *to, const void *from) { memcpy(to, from, 24); }
int main(void) {
  struct pair from[3] = {0}, same[3], swapped[4];
  USE(int, &from[1].count), USE(float, &from[1].weight);
  copy(swapped, from);
  USE(int, &swapped[1].weight);
  TYPEUNSAFE(swapped);
  struct pair clean[3] = {0};
  USE(float, &clean[1].weight);
  copy(same, clean);
  USE(float, &same[1].weight);
  TYPESAFE(same);
  TYPESAFE(clean);
}
