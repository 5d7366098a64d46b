// Each line of output is given by a comment "// prints", in order.
#include "typeart.h"
#include <csetjmp>

struct Cell { int id; double value; };
static double global[3], idle[4];
static std::jmp_buf back;
static int *volatile dead;

KEEP static void *wrapper(size_t n) {
  void *p = malloc(n);
  if (!p) abort();
  return p;
}

KEEP static void skipped(bool jump) {
  int local[5];
  dead = local;
  SEND(local);
  if (jump) longjmp(back, 1);
  throw 1;
}

KEEP static void sized(int n) {
  float local[n];
  SEND(local + 1);
}

KEEP static void scopes() {
  { double first[40]; SEND(first); }
  { int second[6]; SEND(second); }
}

int main(int argc, char **argv) {
  long mine[2];
  SEND(global + 1);                       // prints type 24 count 3 offset 8
  sized(argc + 6);                        // prints type 23 count 7 offset 4
  scopes();                               // prints type 24 count 40 offset 0
                                          // prints type 13 count 6 offset 0
  try { skipped(false); } catch (int) {}  // prints type 13 count 5 offset 0
  SEND(dead);                             // prints unknown
  if (!setjmp(back)) skipped(true);       // prints type 13 count 5 offset 0
  SEND(dead);                             // prints unknown
  SEND(mine);                             // prints type 14 count 2 offset 0

  Cell *cells = new Cell[argc + 1];
  cells[argc].id = argc, cells[argc].value = idle[argc];
  SEND(cells);                            // prints struct count 2 offset 0
  delete[] cells;
  SEND(cells);                            // prints unknown

  float *floats = (float *)wrapper(4 * (argc + 7));
  double *doubles = (double *)wrapper(72);
  floats[argc] = doubles[argc] = argc;
  SEND(floats);                           // prints type 23 count 8 offset 0
  SEND(doubles);                          // prints type 24 count 9 offset 0

  int *grown = (int *)calloc(argc, 40);
  grown[argc] = argc;
  SEND(grown);                            // prints type 13 count 10 offset 0
  int *larger = (int *)realloc(grown, 44);
  larger[argc] = argc;
  SEND(larger);                           // prints type 13 count 11 offset 0

  double *aligned;
  if (posix_memalign((void **)&aligned, 64, 96)) return 1;
  aligned[argc] = argc;
  SEND(aligned);                          // prints type 24 count 12 offset 0

  void *(*volatile get)(size_t) = malloc;
  void (*volatile put)(void *) = free;
  int *indirect = (int *)get(52);
  indirect[argc] = argc;
  SEND(indirect);                         // prints type 13 count 13 offset 0
  put(indirect);
  SEND(indirect);                         // prints unknown

  int *volatile scratch = (int *)malloc(8);
  free(scratch);
  return 0;                               // prints depth 0
}
