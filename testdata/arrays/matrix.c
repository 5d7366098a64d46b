/* Each index of a two-dimensional member adds its own stride. */
#include "../markers.h"

struct s { double scale; void *cells[3][4]; int count; };
KEEP void put(struct s *s, unsigned i, unsigned j, void *p) { s->cells[i % 3][j % 4] = p; }
int main(void) {
  int x;
  struct s s = {0};
  put(&s, ANY(2), ANY(3), &x);
  USE(double, &s.scale), USE(int, &s.count);
  MAYALIAS(s.cells[2][3], &x);
  TYPESAFE(&s);
}
