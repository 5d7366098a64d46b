/* One of each thing that a report shows.
 * mixed.ll is made by: clang -S -emit-llvm -g -O0 -fdebug-compilation-dir=. mixed.c
 */
void *malloc(unsigned long);
void plugin(void *);

struct header { int kind; };
struct packet { struct header header; int length; };
union number { int whole; float real; };
int *remembered;

static float pun(int *größe) { *größe += 1; return *(float *)größe / 2; } /* </script><b>{0}[x](y) */
static int length(struct header *h) { return ((struct packet *)h)->length + 1; }
static float real(union number *n, int i) { n->whole = i; return n->real / 2; }
static void remember(void) { int local = 1; remembered = &local; }

int main(int argc, char **argv) {
  int count = argc;
  struct header bare = {argc};
  union number n;
  long *shared = malloc(sizeof *shared);
  *shared = argc;
  plugin(shared);
  remember();
  return pun(&count) + length(&bare) + real(&n, argc) > 0;
}
