/* An internal function or variable is exported under another name. */
// mode: open
#include "../markers.h"

static int variable;
static void function(int *p) { MAYALIAS(p, &variable); TYPEUNSAFE(&variable); }
extern int public_variable __attribute__((alias("variable")));
void public_function(int *) __attribute__((alias("function")));
#ifdef UNSEEN
int main(void) { public_function(&public_variable); }
#endif
