/* Optimised, the address of `tail` is also a place between two arrays. A run-time distance leads from
   there back to the start of the struct. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include "../markers.h"

struct record { void *rows[6]; void *owner; long sizes[2]; char name[16]; long tail[2]; };
volatile size_t distance = offsetof(struct record, tail);
int x;
KEEP void *owner(struct record *r) { return r->name[0] ? NULL : r->owner; }
int main(void) {
  struct record *r = calloc(1, sizeof *r);
  r->owner = &x;
  r->tail[distance & 1] = 1;
  MAYALIAS(owner((struct record *)((char *)r->tail - distance)), &x);
}
