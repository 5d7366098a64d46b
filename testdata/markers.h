/* The markers that dsa check evaluates, and ways to keep a test's point from the optimiser. */
#ifdef __cplusplus
extern "C" {
#endif
void MAYALIAS(const void *, const void *), NOALIAS(const void *, const void *);
void TYPESAFE(const void *), TYPEUNSAFE(const void *);
#ifdef __cplusplus
}
#endif

#define KEEP __attribute__((noinline))

static volatile int one = 1, seen;

/* The number n, which neither the optimiser nor the analysis knows. */
#define ANY(n) ((n) * one)

/* Uses the bytes at p as one scalar of the type T. */
#define USE(T, p) (seen += *(T volatile *)(p) != 0)
