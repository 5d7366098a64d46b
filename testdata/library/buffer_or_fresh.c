/* getcwd and realpath return the buffer that they are given, or allocate one. */
#include <stdlib.h>
#include <unistd.h>
#include "../markers.h"

int main(void) {
  char directory[4096], path[4096], *fresh = realpath(".", 0);
  MAYALIAS(getcwd(directory, sizeof directory), directory);
  MAYALIAS(realpath(".", path), path);
  NOALIAS(fresh, path);
  USE(int, fresh);
  TYPEUNSAFE(fresh);
}
