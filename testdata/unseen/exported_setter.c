/* An exported function lets outside code change an internal pointer. */
// mode: open
#include "../markers.h"

static int own, *current = &own;
void set(int *p) { current = p; }
void work(int *p) { MAYALIAS(current, p); TYPEUNSAFE(current); }
#ifdef UNSEEN
int main(void) { int x; set(&x), work(&x); }
#endif
