/* main is called by the program too, with arguments of its own. */
#include "../markers.h"

static char *own[] = {"own", 0};
int main(int argc, char **argv) {
  static int (*volatile again)(int, char **) = main;
  if (argc) return again(0, own);
  MAYALIAS(argv, own);
  return 0;
}
