/* String functions return pointers into their arguments, and treat them as characters. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include "../markers.h"

int main(int argc, char **argv) {
  char a[8] = "a,b", b[8] = "12x", c[8], d[8] = "a b", e[8] = "a:b", *end, *place, *rest = e;
  MAYALIAS(strstr(a, one ? ",b" : "ab"), a + 1);
  strtol(b, &end, 10);
  MAYALIAS(end, b + 2);
  MAYALIAS(stpcpy(c, b), c + 3);
  strtok_r(d, " ", &place);
  MAYALIAS(strtok_r(0, " ", &place), d + 2);
  strsep(&rest, ":");
  MAYALIAS(rest, e + 2);
  NOALIAS(end, a);
  TYPESAFE(a); // imprecise: an optimiser writes the characters as one wide integer
  TYPESAFE(d); // imprecise: an optimiser writes the characters as one wide integer
}
