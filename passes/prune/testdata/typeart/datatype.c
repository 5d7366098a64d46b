// A derived datatype reaches objects that are no argument of the call.
#include "typeart.h"

static double base[2], addressed[3], subtracted[4], cast[5], chained[6], compared[7], measured[8];

KEEP static void send(const void *from, ptrdiff_t displacement) {
  void *type;
  MPI_Type_create_hindexed(1, &(int){1}, &displacement, 0, &type);
  MPI_Send(from, 1, type, 0, 0, 0);
}

KEEP static ptrdiff_t distance(const double *from, const double *to) { return (const char *)to - (const char *)from; }

volatile ptrdiff_t length;

int main(int argc, char **argv) {
  __typeart_alloc_global(base, 24, 2);       // want looked-up
  __typeart_alloc_global(addressed, 24, 3);  // want kept
  __typeart_alloc_global(subtracted, 24, 4); // want kept
  __typeart_alloc_global(cast, 24, 5);       // want kept
  __typeart_alloc_global(chained, 24, 6);    // want kept
  __typeart_alloc_global(compared, 24, 7);   // want no-lookup
  __typeart_alloc_global(measured, 24, 8);   // want no-lookup

  ptrdiff_t address;
  MPI_Get_address(addressed, &address);
  send(0, address);
  send(0, (ptrdiff_t)cast);
  send(base, distance(base, subtracted));
  send(base, distance(base, subtracted) + ((char *)chained - (char *)subtracted));

  double *volatile start = measured, *volatile end = measured + argc;
  length = end - start;
  return (size_t)(compared + argc) < 4096;
}
