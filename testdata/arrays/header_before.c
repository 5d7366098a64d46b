/* A block's header lies a run-time distance before its flexible payload. */
#include <stddef.h>
#include <stdlib.h>
#include "../markers.h"

struct block { long size; void *owner; char data[]; };
size_t header_size;
int x;
KEEP char *make(size_t n) { struct block *b = malloc(sizeof *b + n); b->size = n; b->owner = &x; return b->data; }
KEEP void *owner(char *p) { return *(void **)(p - header_size + sizeof(long)); }
KEEP struct block *header(char *p) { return (struct block *)(p - header_size); }
int main(int argc, char **argv) {
  header_size = sizeof(struct block) * argc;
  char *p = make(10);
  MAYALIAS(header(p)->owner, &x);
}
