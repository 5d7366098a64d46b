/* A union of two message layouts; a helper gets the longer one's array. */
#include "../markers.h"

struct small { long kind; char text[16]; long check; };
struct wide { long kind; void *items[8]; };
union msg { long kind; struct small s; struct wide w; };
int x;
KEEP void put(void **items, int i) { items[i] = &x; }
static long check(struct small *s) { return s->check; }
KEEP long handle(union msg *m, int i) { if (m->kind == 0) return check(&m->s); put(m->w.items, i); return 0; }
int main(int argc, char **argv) { union msg m = {.w = {argc}}; handle(&m, argc + 4); MAYALIAS(m.w.items[5], &x); }
