/* One unit with main is no whole program: another may override its weak default. */
// mode: unit
// native: no
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

__attribute__((weak)) void *hook(void *p) { return 0; }
int main(int argc, char **argv) { int *n = malloc(4); *n = argc; MAYALIAS(hook(n), n); printf("%d", *n + 1); TYPEUNSAFE(n); }
