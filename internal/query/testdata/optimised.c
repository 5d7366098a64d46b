// See names.c. This file is compiled with -O2.
#include <stdlib.h>
struct pair { int *left, *right; };
int a, b;
__attribute__((noinline)) void use(struct pair *p) { ++*p->left, --*p->right; }
static void fill(struct pair *p, int *value) { p->right = value; }

int main(int argc, char **argv) {
  int *value = &a;
  struct pair *p = malloc(sizeof *p); // @made
  p->left = value;
  fill(p, &b);
  use(p);
  return argc;
}

//? points-to use:p->right
//= : 1 object\n.* b\n
//? points-to main:value
//= : 1 object\n.* a\n
//? points-to FILE:@made
//= \*p from malloc
//? points-to main:&p
//= p is not in memory
//? points-to main:argc
//= neither a pointer nor in memory
