/* Unseen code calls a function that it was handed, with what it was handed, and gets its result. */
#include "../markers.h"

struct job { int *(*run)(int *); int *argument; };
int *schedule(struct job *);
#ifdef UNSEEN
int *schedule(struct job *j) { return j->run(j->argument); }
#endif
static int x, result, *noted;
static int *run(int *p) { noted = p; TYPEUNSAFE(p); return &result; }
int main(void) {
  struct job j = {run, &x};
  MAYALIAS(schedule(&j), &result);
  MAYALIAS(noted, &x);
  TYPEUNSAFE(&result);
}
