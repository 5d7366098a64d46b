/* Allocators that return through a parameter make objects of their own. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include "../markers.h"

int main(void) {
  int x;
  void *aligned, *other;
  char *printed, *given = malloc(64), *line = given;
  size_t size = 64;
  posix_memalign(&aligned, 64, 64), posix_memalign(&other, 64, 64);
  asprintf(&printed, "%d", one);
  getline(&line, &size, fmemopen("a\n", 2, "r"));
  *(int **)aligned = &x;
  USE(int, printed);
  MAYALIAS(*(int *volatile *)aligned, &x);
  MAYALIAS(line, given);
  NOALIAS(aligned, other);
  TYPESAFE(aligned);
  TYPEUNSAFE(printed);
}
