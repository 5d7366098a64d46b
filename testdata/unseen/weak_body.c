/* In an open module, a weak body or initialiser may be replaced. */
// mode: open
#include "../markers.h"

void elsewhere(void);
#ifdef UNSEEN
void elsewhere(void) {}
int *hook(int *p) { return p; }
int target, *const setting = &target;
#else
__attribute__((weak)) int *hook(int *p) { return 0; }
int target;
__attribute__((weak)) int *const setting = 0;
#endif
int main(void) {
  int x;
  int *(*volatile indirect)(int *) = hook;
  elsewhere();
  MAYALIAS(hook(&x), &x);
  MAYALIAS(*(int *const volatile *)&setting, &target);
  TYPEUNSAFE(&x);
  int y;
  MAYALIAS(indirect(&y), &y);
}
