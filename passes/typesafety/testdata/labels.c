/* Each line with "label:" has a finding with that label, and no finding is without one. */
#include <stdlib.h>
#define KEEP __attribute__((noinline))
void pause(void);

union number { int whole; float real; };
struct pair { int a, b; };

KEEP int bytes(long *p, int i) { *p += i; pause(); return ((unsigned char *)p)[i] + 1; } // label: character-access
KEEP float member(union number *n) { n->whole += 1; pause(); return n->real * 2; } // label: union-member
KEEP float reuse(void *p, int n) { *(int *)p += n; pause(); *(float *)p = n; pause(); return *(float *)p * 2; } // label: storage-reuse
struct slot { struct slot *next; } *spare;
KEEP void recycle(void *p) { ((struct slot *)p)->next = spare; spare = p; }
KEEP int drop(struct pair *p) { int a = p->a * 3; recycle(p); return a; } // label: unconfirmed
long sum(struct pair p);
KEEP long pass(struct pair *p, int n) { p->a += n; pause(); return sum(*p); } // label: abi-coercion

int main(int argc, char **argv) {
  return bytes(calloc(1, 8), argc) + member(calloc(1, 4)) + reuse(calloc(1, 4), argc) + drop(calloc(1, 8)) + pass(calloc(1, 8), argc) > 0;
}
