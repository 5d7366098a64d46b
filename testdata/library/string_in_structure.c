/* A string function stays inside the member array that it is given. */
#include <stdio.h>
#include <string.h>
#include "../markers.h"

struct user { int id; char name[16]; double score; };
KEEP void rename_user(struct user *u, const char *s) { snprintf(u->name, sizeof u->name, "%.8s", s); }
KEEP int length(struct user *u) { return strlen(u->name); }
int main(int argc, char **argv) {
  struct user bounded = {0}, measured = {0};
  rename_user(&bounded, argv[0]);
  seen = length(&measured);
  USE(int, &bounded.id), USE(double, &bounded.score), USE(double, &measured.score);
  TYPESAFE(&bounded);
  TYPESAFE(&measured); // imprecise: clang 22 at -O2 drops the array's type, and this build has no debug types
}
