/* A copy that starts at a member array may run on over the members behind it. */
#include <stddef.h>
#include <string.h>
#include "../markers.h"

struct s { long id; char name[8]; int *link; };
KEEP void copy_tail(struct s *to, struct s *from, size_t n) { memcpy(to->name, from->name, n); }
int main(void) {
  int x;
  struct s a = {1, "a", &x}, b = {0};
  copy_tail(&b, &a, ANY(sizeof a - offsetof(struct s, name)));
  MAYALIAS(b.link, &x);
}
