/* A pointer and an integer of its size are two types, but all pointers are one. */
#include "../markers.h"

int main(void) {
  void *mixed = 0, *pointers = 0;
  USE(void *, &mixed), USE(long, &mixed);
  USE(int *, &pointers), USE(double *, &pointers);
  TYPEUNSAFE(&mixed);
  TYPESAFE(&pointers);
}
