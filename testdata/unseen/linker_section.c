/* The linker gathers the variables of a section, and the program walks over them. */
// mode: open
#include "../markers.h"

struct entry { int *(*get)(void); };
static int x;
static int *get(void) { return &x; }
__attribute__((used, section("entries"))) static struct entry mine = {get};
extern struct entry __start_entries[];
int main(void) {
  MAYALIAS(__start_entries[0].get(), &x);
  TYPEUNSAFE(&mine);
}
