/* Pointers flow along computed and assembly jumps. */
#include "../markers.h"

KEEP int *run(const char *code, int *a, int *b) {
  static void *const labels[] = {&&swap, &&done};
  goto *labels[*code++];
swap: { int *t = a; a = b; b = t; }
  goto *labels[*code++];
done:
  return a;
}
KEEP int *jump(int *a, int *b) {
  asm goto("jmp %l0" :::: taken);
  return a;
taken:
  return b;
}
int main(void) {
  int x, y;
  MAYALIAS(run("\0\1", &x, &y), &y);
  MAYALIAS(jump(&x, &y), &y);
}
