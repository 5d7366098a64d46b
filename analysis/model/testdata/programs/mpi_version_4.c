/* Calls of MPI 4 with large counts. The prototypes are given here, since not every mpi.h has them. */
void MAYALIAS(const void *, const void *), TYPESAFE(const void *), TYPEUNSAFE(const void *);
typedef void operation(void *, void *, long long *, int *);
int MPI_Op_create_c(operation *, int, int *);
int MPI_Allreduce_init_c(const void *, void *, long long, int, int, int, int, int *);
int MPI_Isendrecv(const void *, int, int, int, int, void *, int, int, int, int, int, int *);
int MPI_Type_size_c(int, long long *);

static double mine[4], total[4];
static int x;

static void add(void *in, void *inout, long long *length, int *type) {
  MAYALIAS(inout, total);
  for (long long i = 0; i < *length; i++) ((double *)inout)[i] += ((double *)in)[i];
}

int main(void) {
  int op, request;
  MPI_Op_create_c(add, 1, &op);
  MPI_Allreduce_init_c(mine, total, 4, 0, op, 0, 0, &request);
  TYPESAFE(total);

  void *sent = &x, *got;
  MPI_Isendrecv(&sent, 1, 0, 0, 0, &got, 1, 0, 0, 0, 0, &request);
  MAYALIAS(got, &x);

  static volatile int narrow[2];
  MPI_Type_size_c(0, (long long *)narrow);
  TYPEUNSAFE((void *)narrow);
  return narrow[0];
}
