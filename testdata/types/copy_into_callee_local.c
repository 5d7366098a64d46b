/* A caller's type reaches a local of the callee, where the conflict is. */
#include <string.h>
#include "../markers.h"

KEEP void inspect(const void *p, int n) {
  int words[4];
  memcpy(words, p, n);
  USE(int, words);
  TYPEUNSAFE(words);
}
KEEP void relay(const void *p, int n) { inspect(p, n + 4); seen++; }
int main(void) {
  float f[4] = {0};
  USE(float, f);
  relay(f, ANY(12));
}
