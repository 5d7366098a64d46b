/* What a callback stores through its argument escapes. */
#include "../markers.h"

void each(void (*)(int **));
#ifdef UNSEEN
void each(void (*f)(int **)) { int *p; f(&p); USE(float, p); }
#endif
static void give(int **out) { *out = __builtin_calloc(1, 4); USE(int, *out); TYPEUNSAFE(*out); }
static void give_twice(int **out) { static int own; *out = &own; TYPEUNSAFE(&own); }
int main(void) { each(give), each(give_twice); }
