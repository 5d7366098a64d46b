/* The calls that a Fortran compiler makes for MPI, written in C. */
void MAYALIAS(const void *, const void *), TYPESAFE(const void *), TYPEUNSAFE(const void *);
void mpi_comm_rank_(int *, void *, int *);
void mpi_bcast_(void *, int *, int *, int *, int *, int *);
void mpi_send_f08ts_(void *descriptor, int *, int *, int *, int *, int *, int *);
void mpi_recv_f08_(void *, int *, int *, int *, int *, int *, void *, int *);

static volatile double field[8];
static volatile float rank;
static int x, n = 1, error, status[6];

int main(void) {
  field[0] = 1.5;
  mpi_bcast_((void *)field, &n, &n, &n, &n, &error);
  TYPESAFE((void *)field);
  TYPESAFE(&error);

  mpi_comm_rank_(&n, (void *)&rank, &error);
  TYPEUNSAFE((void *)&rank);

  void *sent = &x, *got;
  struct { void *base; long element_size; } descriptor = {&sent, 8};
  mpi_send_f08ts_(&descriptor, &n, &n, &n, &n, &n, &error);
  mpi_recv_f08_(&got, &n, &n, &n, &n, &n, status, 0);
  MAYALIAS(got, &x);
  return rank > 0;
}
