// Each look-up in main fails if a callee pops too many, and the final depth shows too few.
#include "typeart.h"

KEEP static void some(int rounds) {
  double sent[2], idle[3], inner[4];
  volatile int n = 0;
  __typeart_alloc_stack(idle, 24, 3);       // want no-lookup
  __typeart_alloc_stack(sent, 24, 2);       // want looked-up
  n += 2;
  for (int i = 0; i < rounds; i++) {
    __typeart_alloc_stack_omp(inner, 24, 4); // want no-lookup
    n += 1;
  }
  SEND(sent);
  __typeart_leave_scope(n);                 // want releases
}

KEEP static void none(void) {
  static const int descriptor = 24;
  double idle[5];
  volatile int n = 0;
  __typeart_alloc_stack_mty(idle, &descriptor, 5); // want no-lookup
  n += 1;
  __typeart_leave_scope_omp(n);             // want not-registered
}

KEEP static void constant(int more) {
  double sent[6], idle[7], inner[8];
  __typeart_alloc_stack(sent, 24, 6);       // want looked-up
  __typeart_alloc_stack(idle, 24, 7);       // want no-lookup
  if (more) {
    __typeart_alloc_stack(inner, 24, 8);    // want no-lookup
    __typeart_leave_scope(1);               // want not-registered
  }
  SEND(sent);
  __typeart_leave_scope(2);                 // want releases
}

KEEP static void computed(int n) {
  double idle[9];
  for (int i = 0; i < n; i++) __typeart_alloc_stack(idle, 24, 9); // want uncounted
  __typeart_leave_scope(n);                 // want uncounted
}

KEEP static void miscounted(int twice) {
  double idle[10];
  volatile int n = 0;
  __typeart_alloc_stack(idle, 24, 10);      // want uncounted
  if (twice) __typeart_alloc_stack(idle, 24, 10); // want uncounted
  n += 2;
  __typeart_leave_scope(n);                 // want uncounted
}

KEEP static void enter(double *p) {
  __typeart_alloc_stack(p, 24, 11);         // want uncounted
}

KEEP static void leave(void) {
  __typeart_leave_scope(1);                 // want uncounted
}

int main(int argc, char **argv) {
  double mine[12], idle[11];
  __typeart_alloc_stack(mine, 24, 12);      // want looked-up
  some(argc + 2), SEND(mine);
  none(), SEND(mine);
  constant(argc), SEND(mine);
  computed(argc + 1), SEND(mine);
  miscounted(argc), SEND(mine);
  enter(idle), leave(), SEND(mine);
  __typeart_leave_scope(1);                 // want releases
  return 0;
}
