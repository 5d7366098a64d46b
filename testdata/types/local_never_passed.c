/* A local that is only loaded and stored can still be used as two types. */
#include "../markers.h"

int main(void) {
  union { float f; int i; } u;
  *(volatile float *)&u = one;
  USE(int, &u);
  TYPEUNSAFE(&u);
}
