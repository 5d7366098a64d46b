/* A pointer into a member array leads back to the structure around it. */
#include <stddef.h>
#include "../markers.h"

struct s { int *owner; char name[16]; int *after; };
KEEP struct s *from_name(char *name) { return (struct s *)(name - offsetof(struct s, name)); }
KEEP int *from_letter(char *letter, int i) { return from_name(letter - i)->owner; }
KEEP int *behind(char *end) { return *(int **)end; }
int main(void) {
  int x, y;
  struct s s = {&x, "name", &y};
  MAYALIAS(from_name(s.name)->owner, &x);
  MAYALIAS(from_letter(&s.name[ANY(3)], ANY(3)), &x);
  MAYALIAS(behind(s.name + sizeof s.name), &y);
}
