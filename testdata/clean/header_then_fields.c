/* An allocator returns the common header. Clang 14 at -O2 then counts the later fields in headers. */
#include <stdlib.h>

struct header { struct header *next; char kind, mark; };
struct record { struct header *next; char kind, mark; long counts[6]; void *first, *second; double last; };
struct header *all;
__attribute__((noinline)) struct header *make(size_t size) {
  struct header *h = malloc(size);
  h->next = all;
  h->kind = 1;
  return all = h;
}
__attribute__((noinline)) struct record *new_record(void) {
  struct record *r = (struct record *)make(sizeof *r);
  r->counts[0] = 3;
  r->last = 1;
  r->first = NULL;
  r->second = NULL;
  return r;
}
int main(void) { return new_record()->first != NULL; }
