/* Message buffers do not fit their datatypes. The declarations are those of Open MPI. */
#include <stdlib.h>
typedef struct ompi_datatype_t *MPI_Datatype;
extern struct ompi_predefined_datatype_t ompi_mpi_int, ompi_mpi_float, ompi_mpi_double, ompi_mpi_long, ompi_mpi_byte;
#define TYPE(name) ((MPI_Datatype)(void *)&ompi_mpi_##name)
int MPI_Allreduce(const void *, void *, int, MPI_Datatype, void *, void *);
int MPI_Send(const void *, int, MPI_Datatype, int, int, void *);
int MPI_Gatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, int, void *);
#ifdef FIXED
#define PICK(wrong, right) TYPE(right)
#else
#define PICK(wrong, right) TYPE(wrong)
#endif
struct particle { double position[3]; long id; };
static void send(void *buffer, int n, MPI_Datatype type) { MPI_Send(buffer, n, type, 1, 0, 0); } // BUG
static void send_reals(void *buffer, int n) { MPI_Send(buffer, n, PICK(float, double), 1, 0, 0); } // BUG
int main(int argc, char **argv) {
  float mine = argc, all;
  int counts[2] = {1, 1}, starts[2] = {0, 1};
  double *field = malloc(argc * sizeof(double));
  struct particle p = {0};
  MPI_Allreduce(&mine, &all, 1, PICK(int, float), 0, 0); // BUG
  MPI_Gatherv(field, 1, TYPE(double), field + argc, counts, starts, PICK(long, double), 0, 0); // BUG
  send(counts, 2, TYPE(int));
  send(&p, sizeof p, TYPE(byte));
  send(p.position, 3, TYPE(double));
  send(&p.id, 1, PICK(int, long));
  send_reals(field, argc);
}
