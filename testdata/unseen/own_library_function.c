/* A body in the module counts, and not the model of its name. */
// flags: -fno-builtin
#include "../markers.h"

static int x;
KEEP char *strchr(const char *s, int c) { return (char *)&x; }
int main(void) { MAYALIAS(strchr("text", 't'), &x); }
