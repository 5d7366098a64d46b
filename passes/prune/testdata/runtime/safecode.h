// What the test programs use of SAFECode.
#include <stdlib.h>

#define KEEP __attribute__((noinline))

typedef struct Pool { char *slab; unsigned slot, used; } Pool;

void poolinit(Pool *, unsigned slot), *poolalloc(Pool *, unsigned bytes);
void pool_register(Pool *, void *, unsigned), pool_register_stack(Pool *, void *, unsigned);
void pool_register_global(Pool *, void *, unsigned), pool_reregister(Pool *, void *, void *old, unsigned);
void pool_register_debug(Pool *, void *, unsigned, unsigned tag, const char *file, unsigned line);
void pool_unregister(Pool *, void *), pool_unregister_stack(Pool *, void *);
void poolcheck(Pool *, void *, unsigned), poolcheckui(Pool *, void *, unsigned), poolcheckstr(Pool *, const char *);
void poolcheckui_debug(Pool *, void *, unsigned, unsigned tag, const char *file, unsigned line);
void *boundscheck(Pool *, void *source, void *result), *boundscheckui(Pool *, void *source, void *result);
void *exactcheck2(void *source, void *base, void *result, unsigned size);
void funccheckui(void *, void **targets);
char *pool_strcpy(Pool *, Pool *, char *, char *, unsigned char complete);
char *pool_strcat(Pool *, Pool *, char *, char *, unsigned char complete);
void *pool_memset(Pool *, void *, int, size_t, unsigned char complete);
void poolcheck_freeui(Pool *, void *), poolcheck_freeui_debug(Pool *, void *, unsigned tag, const char *file, unsigned line);

// A function with neither a body nor a model. It returns memory that nothing registered.
void *unseen(void *);
