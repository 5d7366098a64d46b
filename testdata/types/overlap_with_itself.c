/* One access conflicts with itself if its step is less than its width. */
#include "../markers.h"

typedef int loose __attribute__((aligned(1)));
KEEP void windows(char *p, int n) { for (int i = 0; i < n; i++) USE(loose, p + i); }
KEEP void walk(char *p, char *end) { for (; p < end; p += 2) USE(loose, p); }
KEEP void descend(char *p, int n) { if (n) descend(p + 1, n - 1); USE(loose, p); }
int main(void) {
  char indexed[16] = {0}, walked[16] = {0}, recursed[16] = {0};
  windows(indexed, ANY(8));
  walk(walked, walked + ANY(8));
  descend(recursed, ANY(3));
  TYPEUNSAFE(indexed);
  TYPEUNSAFE(walked);
  TYPEUNSAFE(recursed);
}
