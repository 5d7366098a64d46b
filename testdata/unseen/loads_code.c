/* A module that loads code is open. */
// mode: open
#include <dlfcn.h>
#include "../markers.h"

int exported;
static int internal;
int main(void) {
  dlopen(0, RTLD_NOW);
  USE(int, &exported), USE(int, &internal);
  TYPEUNSAFE(&exported);
  TYPESAFE(&internal);
}
