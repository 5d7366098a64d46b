#include "typeart.h"
#include <string.h>

static const int descriptor = 13;
static double sent[3], idle[4], described[5];

struct mesh { double *halo, *cells; void *request; };
struct message { double *data; int (*send)(const void *, int, void *, int, int, void *); };

KEEP static void release(double *p) {
  __typeart_free(p);                                   // want releases
  free(p);
}

KEEP static double *make(int n) {
  double *p = malloc(n * sizeof *p);
  __typeart_alloc(p, 24, n);                           // want looked-up
  return p;
}

KEEP static void deliver(const struct message *m) {
  struct message copy;
  memcpy(&copy, m, sizeof copy);
  copy.send(copy.data, 1, 0, 0, 0, 0);
}

int main(int argc, char **argv) {
  __typeart_register_type(&descriptor);
  __typeart_alloc_global(sent, 24, 3);                 // want looked-up
  __typeart_alloc_global(idle, 24, 4);                 // want no-lookup
  __typeart_alloc_global_mty(described, &descriptor, 5); // want no-lookup
  SEND(sent + 1);

  // A request is no buffer, and a buffer does not keep its neighbours.
  struct mesh *mesh = malloc(sizeof *mesh);
  __typeart_alloc(mesh, 256, 1);                       // want no-lookup
  __typeart_alloc_omp(mesh->halo = malloc(48), 24, 6); // want looked-up
  __typeart_alloc_gpu(mesh->cells = malloc(56), 24, 7); // want no-lookup
  MPI_Irecv(mesh->halo, 1, 0, 0, 0, 0, &mesh->request);
  __typeart_free_gpu(mesh->cells);                     // want not-registered
  __typeart_free_omp(mesh->halo);                      // want releases
  SEND(mesh->halo);

  // One context that looks up is enough, for a registration and for its release.
  double *a = make(8), *b = make(9), *c = malloc(80);
  __typeart_alloc(c, 24, 10);                          // want no-lookup
  SEND(a);
  release(a), release(b), release(c);

  struct message m = {malloc(88), MPI_Send};
  __typeart_alloc(m.data, 24, 11);                     // want looked-up
  deliver(&m);

  int *asked = malloc(48), *lost = malloc(52);
  size_t length;
  __typeart_alloc_mty(asked, &descriptor, 12);         // want looked-up
  __typeart_alloc(lost, 13, 13);                       // want escapes
  typeart_get_type_length(asked, &length);
  unseen(lost);
  __typeart_free(lost);                                // want releases
  __typeart_alloc(argv[0], 6, 1);                      // want outside
  return 0;
}
