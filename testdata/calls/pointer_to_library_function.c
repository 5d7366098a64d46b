/* The target of an indirect call has a model and no body. */
#include <string.h>
#include "../markers.h"

static void *(*volatile copy)(void *, const void *, size_t) = memcpy;
KEEP char *find(char *(*search)(const char *, int), char *s) { return search(s, 'b'); }
int main(void) {
  int x, apart, *from = &x, *to;
  char text[] = "abc";
  copy(&to, &from, sizeof to);
  MAYALIAS(to, &x);
  NOALIAS(to, &apart);
  MAYALIAS(find(strchr, text), text + 1);
}
