// Blocks that are a header and an array. Each line of output is given by a comment "// prints", in order.
#include "typeart.h"

struct Particle { double x, y, z; KEEP ~Particle() { x = 0; } };
struct alignas(16) Wide { double lanes[2]; KEEP ~Wide() { lanes[0] = 0; } };
struct Pooled {
  double x, y;
  KEEP ~Pooled() { x = 0; }
  KEEP static void *operator new[](size_t n) { return malloc(n); }
  KEEP static void operator delete[](void *p) { free(p); }
};
struct Row { int n; double v[]; };
struct OldRow { int n, spare; float v[1]; };

template <class T> KEEP static void fill(volatile T *p, unsigned i) { p[i].x = i, p[i].y = i; }
template <class R> KEEP static void append(volatile R *row, unsigned i) { row->n = i, row->v[i] = i; }
KEEP static void release(void *p) { free(p); }
KEEP static void *wrapper(size_t n) {
  void *p = malloc(n);
  if (!p) abort();
  return p;
}

static void cookies(int one) {
  Particle *many = new Particle[one + 3];
  fill(many, one), many[one].z = one;
  SEND(many);                          // prints struct count 4 offset 0
  delete[] many;
  SEND(many);                          // prints unknown

  Wide *wide = new Wide[3];
  wide[one].lanes[0] = wide[one].lanes[1] = one;
  SEND(wide);                          // prints struct count 3 offset 0
  delete[] wide;
  SEND(wide);                          // prints unknown

  Pooled *pooled = new Pooled[one + 4];
  fill(pooled, one);
  SEND(pooled);                        // prints struct count 5 offset 0
  delete[] pooled;
  SEND(pooled);                        // prints unknown

  // The first element looks like a count.
  long *counted = new long[4]{3, 1, 2, one};
  SEND(counted);                       // prints type 14 count 4 offset 0
  delete[] counted;
}

static void flexibleMembers(int one) {
  Row *row = (Row *)malloc(sizeof *row + (one + 3) * sizeof(double));
  append(row, one);
  SEND(row);                           // prints struct count 1 offset 0
  SEND(row->v + 2);                    // prints type 24 count 4 offset 16
  release(row);
  SEND(row->v);                        // prints unknown

  Row *wrapped = (Row *)wrapper(sizeof *row + (one + 4) * sizeof(double));
  append(wrapped, one);
  SEND(wrapped->v);                    // prints type 24 count 5 offset 0
  release(wrapped);

  Row *empty = (Row *)malloc(sizeof *row + (one - 1) * sizeof(double));
  if (!one) append(empty, 0);
  SEND(empty);                         // prints struct count 1 offset 0
  SEND(empty->v);                      // prints unknown
  release(empty);

  OldRow *old = (OldRow *)malloc(sizeof *old + (one + 4) * sizeof(float));
  append(old, one);
  SEND(old->v + 5);                    // prints type 23 count 6 offset 20
  release(old);
}

int main(int argc, char **) {
  cookies(argc);
  flexibleMembers(argc);
  int *volatile scratch = (int *)malloc(8);
  free(scratch);
}                                      // prints depth 0
