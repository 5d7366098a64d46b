/* Structures are passed and returned as integers, as arrays or in memory. */
#include "../markers.h"

struct one { int *p; };
struct two { int tag; int *p; };
struct many { int *p[6]; };
union either { double d; int *p; };
KEEP struct two widen(struct one s) { return (struct two){1, s.p}; }
KEEP struct many spread(struct two s) { return (struct many){{[5] = s.p}}; }
KEEP union either choose(struct many s) { return (union either){.p = s.p[5]}; }
KEEP struct one narrow(union either u) { return (struct one){u.p}; }
int main(void) {
  int x, apart;
  int *got = narrow(choose(spread(widen((struct one){&x})))).p;
  MAYALIAS(got, &x);
  NOALIAS(got, &apart);
}
