/* One unit with main is no whole program: tests in other units register themselves. */
// mode: unit
// native: no
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

static void *(*tests[8])(void *); static int count;
void register_test(void *(*f)(void *)) { tests[count++] = f; }
int main(int argc, char **argv) { int *n = malloc(4); *n = argc; for (int i = 0; i < count; i++) MAYALIAS(tests[i](n), n); printf("%d", *n + 1); TYPEUNSAFE(n); }
