/* What was found before a crash is kept. */
#include <stdlib.h>
__attribute__((noinline)) static void put(float *p, int n) { *p = n; }
__attribute__((noinline)) static int get(int *p) { return *p > 0; } // conflict
int main(int argc, char **argv) {
  float f;
  put(&f, argc);
  if (get((int *)&f)) abort();
}
