/* Confirms a program's alias markers by running it: each MAYALIAS must see two equal pointers at
   least once, and no NOALIAS may ever see them. */
#include <stdio.h>
#include <stdlib.h>

static struct { const void *call; int equal; } claims[256];
static int count;

void MAYALIAS(const void *p, const void *q) {
  const void *call = __builtin_return_address(0);
  int i = 0;
  while (i < count && claims[i].call != call) i++;
  count += i == count;
  claims[i].call = call;
  claims[i].equal |= p == q;
}

void NOALIAS(const void *p, const void *q) {
  if (p != q) return;
  fprintf(stderr, "the pointers of a NOALIAS are equal\n");
  _Exit(100);
}

void TYPESAFE(const void *p) {}
void TYPEUNSAFE(const void *p) {}

__attribute__((destructor(101))) static void judge(void) {
  for (int i = 0; i < count; i++) {
    if (claims[i].equal) continue;
    fprintf(stderr, "the pointers of MAYALIAS number %d were never equal\n", i + 1);
    _Exit(100);
  }
}
