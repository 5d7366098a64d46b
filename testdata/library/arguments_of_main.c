/* The arguments, the environment and errno are memory too. */
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include "../markers.h"

extern char **environ;
KEEP char *name(char **argv) { return argv[0]; }
KEEP int *error(void) { return &errno; }
int main(int argc, char **argv, char **envp) {
  char own[] = "-xvalue", *arguments[] = {argv[0], own, 0};
  MAYALIAS(name(argv), argv[0]);
  MAYALIAS(strchr(argv[0], argv[0][1]), argv[0] + 1);
  MAYALIAS(envp, environ);
  MAYALIAS(error(), &errno);
  getopt(2, arguments, "x:");
  MAYALIAS(optarg, own + 2);
  argv[0] = own;
  MAYALIAS(name(argv), own);
  USE(int, error()), USE(float, &errno);
  TYPEUNSAFE(&errno);
}
