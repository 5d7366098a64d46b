// A line "//? QUERY" is followed by "//= PATTERN" lines that its answer must match, and "//! PATTERN"
// lines that it must not. FILE stands for this file, and a word such as @first for the line with that tag.
#include <stdlib.h>

void elsewhere(void *);
struct header { int kind; int *owner; };
struct node {
  struct header header;
  struct node *next;
  union { int whole; float real; };
  int *grid[2][3];
};
int a, b, c, *shared = &a;
static struct { int (*run)(int); int *data; } table[2];

static int twice(int n) { return 2 * n; }
static int negate(int n) { return -n; }
static void set(int *p) { *p = 1; }
static int *counter(void) {
  static int *last = &c;
  return last;
}

int main(int argc, char **argv) {
  struct node *first = malloc(sizeof *first); // @first
  struct node *second = malloc(sizeof *second);
  struct header box = {argc, &b}; // @box
  int lost = 0, *p = &a, **pp = &shared;
  first->next = second;
  first->header.owner = &a;
  second->header.owner = &b;
  first->grid[1][2] = &c;
  first->whole = argc + 1;
  set(p); // @set
  {
    int *p = &b;
    set(p); // @inner
  }
  elsewhere(&lost); // @lost
  table[0].run = twice;
  table[1].run = negate;
  second->header.kind = argc + 1; // @access
  argc = table[argc].run(*counter()); // @indirect
  return first->real + *box.owner + **pp;
}

//? points-to main:first
//= : 1 object\n.*heap +unsafe +\*first from malloc\n$
//? points-to main:first->next->header.owner
//= : 1 object\n.* b\n
//? points-to main:first.header.owner
//= : 1 object\n.* a\n
//? points-to main:first->grid[1][2]
//= : 1 object\n.* c\n
//? points-to main:first->grid[0][2]
//= : 0 objects
//? points-to main:first:16:8
//= : 1 object\n.* b\n
//? points-to main:box.owner
//= : 1 object\n.* b\n
//? points-to main:box
//= stack +safe +box\n
//? points-to main:*pp
//= : 1 object\n.* a\n
//? points-to main:&p
//= : 2 objects
//? points-to main:shared
//= : 1 object\n.* a\n
//? points-to shared
//= : 1 object\n.* a\n
//? points-to @shared
//= : 1 object\n.* shared\n
//? points-to counter:last
//= : 1 object\n.* c\n
//? points-to FILE:set:p
//= : 2 objects
//? points-to set:%0
//= : 2 objects
//? points-to FILE:@set:p
//= : 1 object\n.* a\n
//? points-to FILE:@inner:p
//= : 1 object\n.* b\n
//? points-to FILE:@first
//= \*first from malloc
//? points-to FILE:@box
//= box\n
//? points-to FILE:@access
//= : 1 object\n.*\*second from malloc
//? alias main:first->next main:second
//= : may alias
//? alias main:first main:second
//= : no alias
//? alias main:&first->next main:first
//= : no alias
//? same-node main:&first->next main:first
//= : same node
//? callees FILE:@indirect
//= : 3 functions\n
//= twice\n
//= negate\n
//? callees set
//= : 0 functions
//? callers twice
//= : 1 function\n.*main\n
//? modref FILE:@set a
//= : may write\n
//? modref set c
//= neither
//? flags main:first
//= heap, read, modified
//! stack|external|folded
//? flags main:lost
//= external
//? types main:first->real
//= : float, i32\n
//? types main:&first->next
//= : ptr\n
//? fields main:first
//= 16 +ptr +safe +next\n
//= 24 +float +unsafe +node.real\n
//? verdict main:first
//= : unsafe
//? verdict main:&first->next
//= : safe
//? verdict main:lost
//= : unknown

//? points-to mian:first
//= no function mian; did you mean main\?
//? points-to main:frist
//= main has no variable frist; did you mean first\?
//? points-to main:first->nxet
//= node has no field nxet; did you mean next\?
//? points-to sharde
//= no global sharde; did you mean shared\?
//? points-to nmaes.c:3
//= did you mean names.c\?
//? points-to main:argc->x
//= int has no fields
//? points-to main:first->
//= cannot read
//? points-to FILE:1
//= allocates, reads and writes nothing
//? points-to malloc:p
//= malloc has no body
//? callees main:first
//= names no call
