/* Assembly may name a symbol in its text, which the attribute used is for. */
#include "../markers.h"

__attribute__((used)) static int target;
int main(void) {
  int *p;
  asm("leaq target(%%rip), %0" : "=r"(p));
  MAYALIAS(p, &target);
  TYPEUNSAFE(&target);
}
