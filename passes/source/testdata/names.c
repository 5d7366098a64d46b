/* A line with "access:" has an access to that place, and one with "object:" allocates that object. */
#include <stdlib.h>

struct point { int x, y; };
struct path { struct path *next; struct point points[4]; double grid[2][3]; };
typedef struct { long id; union { int whole; float real; } as; } value;
struct port { long id; union { char *name; void *handle; } to; };
struct other { char tag; short count; };

struct point origin; // object: origin struct point
void keep(void *);

int member(struct point *p) { return p->y; } // access: p->y int
int element(struct path *p) { return p->points[2].y; } // access: p->points[2].y int
int indexed(struct path *p, long i) { return p->points[i].x; } // access: p->points[].x int
double matrix(struct path *p) { return p->grid[1][2]; } // access: p->grid[1][2] double
int chain(struct path *p) { return p->next->points[0].x; } // access: p->next->points[0].x int
float variant(value *v) { return v->as.real; } // access: v->as.real float
void *either(struct port *p) { return p->to.handle; } // access: p->to char *
int global(void) { return origin.y; } // access: origin.y int
long scalar(long *n) { return *n; } // access: *n long
long twice(long **n) { return **n; } // access: **n long
long third(long *n) { return n[2]; } // access: n[2] long
short cast(struct point *p) { return ((struct other *)p)->count; } // access: ((struct other *)p)->count short

void objects(void) {
  value local; // object: local value
  struct path *heap = malloc(sizeof *heap); // object: *heap struct path
  keep(&local);
  keep(heap);
}
