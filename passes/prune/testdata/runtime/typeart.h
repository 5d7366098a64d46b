// What the test programs use of TypeART and MPI. A handle is a pointer, as in Open MPI.
#include <stddef.h>
#include <stdlib.h>

#ifdef __cplusplus
#define NOTHROW noexcept
extern "C" {
#else
#define NOTHROW
#endif

#define KEEP __attribute__((noinline))

void __typeart_alloc(const void *, int, size_t), __typeart_alloc_omp(const void *, int, size_t);
void __typeart_alloc_gpu(const void *, int, size_t), __typeart_alloc_mty(const void *, const void *, size_t);
void __typeart_alloc_global(const void *, int, size_t), __typeart_alloc_global_mty(const void *, const void *, size_t);
void __typeart_alloc_stack(const void *, int, size_t), __typeart_alloc_stack_omp(const void *, int, size_t);
void __typeart_alloc_stack_mty(const void *, const void *, size_t), __typeart_register_type(const void *);
void __typeart_free(const void *), __typeart_free_omp(const void *), __typeart_free_gpu(const void *);
void __typeart_leave_scope(int), __typeart_leave_scope_omp(int);
int typeart_get_type_length(const void *, size_t *) NOTHROW;

int MPI_Send(const void *, int, void *type, int, int, void *comm);
int MPI_Irecv(void *, int, void *type, int, int, void *comm, void **request);
int MPI_Comm_rank(void *comm, int *);
int MPI_Get_address(const void *, ptrdiff_t *);
int MPI_Type_create_hindexed(int, const int *, const ptrdiff_t *, void *old, void **type);
int MPI_Alloc_mem(ptrdiff_t, void *info, void *result), MPI_Free_mem(void *);

// A function with neither a body nor a model, which looks its argument up.
void unseen(const void *);

#ifdef __cplusplus
}
#endif

#define SEND(p) MPI_Send(p, 1, 0, 0, 0, 0)
