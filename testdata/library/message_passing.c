/* An address is sent in an MPI message, and a user's reduction gets the buffers. */
// native: no
#include "../markers.h"

int MPI_Send(const void *, int, int, int, int, int), MPI_Recv(void *, int, int, int, int, int, void *);
int MPI_Op_create(void (*)(void *, void *, int *, int *), int, int *), MPI_Comm_rank(int, int *);
int MPI_Allreduce(const void *, void *, int, int, int, int);
static void combine(void *in, void *out, int *n, int *type) { USE(float, in); }
int main(void) {
  int x, rank, operation, confused = one, result, *sent = &x, *got;
  double halo[4] = {one};
  MPI_Comm_rank(0, &rank);
  MPI_Send(halo, 4, 0, rank, 0, 0);
  MPI_Send(&sent, 8, 0, rank, 0, 0);
  MPI_Recv(&got, 8, 0, rank, 0, 0, 0);
  MPI_Op_create(combine, 1, &operation);
  MPI_Allreduce(&confused, &result, 1, 0, operation, 0);
  MAYALIAS(got, &x);
  TYPESAFE(halo);
  TYPESAFE(&rank);
  TYPEUNSAFE(&confused);
}
