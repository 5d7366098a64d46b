/* A module without main is a library: its callers may pass anything, and get what it returns. */
// mode: open
#include <stdlib.h>
#include "../markers.h"

int exported;
void pair(int *p, int *q) { MAYALIAS(p, q); MAYALIAS(p, &exported); TYPEUNSAFE(p); }
void *create(void) { void *p = malloc(4); TYPEUNSAFE(p); return p; }
void private_work(void) { int *p = calloc(1, 4); USE(int, p); TYPESAFE(p); free(p); }
#ifdef UNSEEN
int main(void) { pair(&exported, &exported); }
#endif
