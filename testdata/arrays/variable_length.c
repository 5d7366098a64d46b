/* Arrays of variable length and alloca are objects of unknown size. */
#include "../markers.h"

KEEP void put(int n, int *grid[n][n], int *p) { grid[n - 1][n - 1] = p; }
int main(void) {
  int x, y, n = ANY(3), *grid[n][n], **raw = __builtin_alloca(n * sizeof *raw);
  put(n, grid, &x);
  raw[2] = &y;
  MAYALIAS(grid[2][2], &x);
  MAYALIAS(raw[n - 1], &y);
  NOALIAS(grid[2][2], &y);
  TYPESAFE(raw);
}
