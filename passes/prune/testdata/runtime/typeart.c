// A stand-in for TypeART's runtime, and for an MPI library under a tool that checks each buffer.
// It prints the answer to each look-up.
#include "typeart.h"
#include <stdio.h>

enum { MAX = 4096 };
static struct entry { const char *base; int type; size_t count; } entries[MAX];
static const void *stack[MAX];
static int used, depth;

static void drop(const void *p) {
  for (int i = 0; i < used; i++)
    if (entries[i].base == p) entries[i] = entries[--used];
}

static void add(const void *p, int type, size_t count) {
  drop(p);
  if (p) entries[used++] = (struct entry){p, type, count};
}

static void push(const void *p, int type, size_t count) { add(stack[depth++] = p, type, count); }

static void pop(int n) {
  if (n < 0 || n > depth) abort();
  while (n--) drop(stack[--depth]);
}

// The size of a struct is not known here, so only its first byte is found.
static size_t extent(const struct entry *e) {
  return e->type >= 256 ? 1 : e->count * (e->type == 24 || e->type == 14 ? 8 : e->type == 13 || e->type == 23 ? 4 : 1);
}

static size_t query(const char *p) {
  const struct entry *best = 0;
  for (int i = 0; i < used; i++)
    if (entries[i].base <= p && (!best || entries[i].base > best->base)) best = &entries[i];
  if (!best || p >= best->base + extent(best)) return puts("unknown"), 0;
  if (best->type >= 256) printf("struct"); else printf("type %d", best->type);
  printf(" count %zu offset %td\n", best->count, p - best->base);
  return best->count;
}

__attribute__((destructor)) static void finish(void) { printf("depth %d\n", depth); }

void __typeart_alloc(const void *p, int type, size_t n) { add(p, type, n); }
void __typeart_alloc_omp(const void *p, int type, size_t n) { add(p, type, n); }
void __typeart_alloc_gpu(const void *p, int type, size_t n) { add(p, type, n); }
void __typeart_alloc_mty(const void *p, const void *type, size_t n) { add(p, *(const int *)type, n); }
void __typeart_alloc_global(const void *p, int type, size_t n) { add(p, type, n); }
void __typeart_alloc_global_mty(const void *p, const void *type, size_t n) { add(p, *(const int *)type, n); }
void __typeart_alloc_stack(const void *p, int type, size_t n) { push(p, type, n); }
void __typeart_alloc_stack_omp(const void *p, int type, size_t n) { push(p, type, n); }
void __typeart_alloc_stack_mty(const void *p, const void *type, size_t n) { push(p, *(const int *)type, n); }
void __typeart_register_type(const void *type) { printf("descriptor %d\n", *(const int *)type); }
void __typeart_free(const void *p) { drop(p); }
void __typeart_free_omp(const void *p) { drop(p); }
void __typeart_free_gpu(const void *p) { drop(p); }
void __typeart_leave_scope(int n) { pop(n); }
void __typeart_leave_scope_omp(int n) { pop(n); }
int typeart_get_type_length(const void *p, size_t *n) { return !(*n = query(p)); }

// Only the start of an object is found, and only its type is given.
int typeart_get_type(const void *p, struct { const void *address; int type; } *info) {
  for (int i = 0; i < used; i++)
    if (entries[i].base == p) return info->type = entries[i].type, 0;
  return 1;
}

void unseen(const void *p) { query(p); }

// There is one derived datatype. Open MPI's predefined handles are the addresses of these.
static struct { int blocks; ptrdiff_t at[8]; } derived;
char ompi_mpi_double, ompi_mpi_comm_world, ompi_mpi_op_sum;

static int buffer(const char *p, void *type) {
  if (type != &derived) query(p);
  else for (int i = 0; i < derived.blocks; i++) query((const char *)((size_t)p + derived.at[i]));
  return 0;
}

int MPI_Type_create_hindexed(int n, const int *lengths, const ptrdiff_t *at, void *old, void **type) {
  for (derived.blocks = 0; derived.blocks < n; derived.blocks++) derived.at[derived.blocks] = at[derived.blocks];
  return *type = &derived, 0;
}

int MPI_Get_address(const void *p, ptrdiff_t *address) { return *address = (ptrdiff_t)p, 0; }
int MPI_Send(const void *p, int n, void *type, int to, int tag, void *comm) { return buffer(p, type); }
int MPI_Isend(const void *p, int n, void *type, int to, int tag, void *comm, void **request) { return buffer(p, type); }
int MPI_Irecv(void *p, int n, void *type, int from, int tag, void *comm, void **request) {
  if (type == &ompi_mpi_double) for (int i = 0; i < n; i++) ((double *)p)[i] = 0;
  return buffer(p, type);
}
int MPI_Allreduce(const void *in, void *out, int n, void *type, void *op, void *comm) { return buffer(in, type) + buffer(out, type); }
int MPI_Alloc_mem(ptrdiff_t n, void *info, void *result) { return !(*(void **)result = malloc(n)); }
int MPI_Free_mem(void *p) { return free(p), 0; }
int MPI_Comm_rank(void *comm, int *rank) { return *rank = 0; }
int MPI_Comm_size(void *comm, int *size) { return *size = 1, 0; }
int MPI_Init(int *argc, char ***argv) { return 0; }
int MPI_Waitall(int n, void **requests, void *statuses) { return 0; }
int MPI_Finalize(void) { return 0; }
double MPI_Wtime(void) { return 0; }
