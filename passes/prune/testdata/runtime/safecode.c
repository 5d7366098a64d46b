// A stand-in for SAFECode's runtime. It prints the answer to each look-up, and each error.
#include "safecode.h"
#include <stdio.h>
#include <string.h>

enum { MAX = 256, SLAB = 4096 };
static struct entry { Pool *pool; char *base; unsigned size; int debug; } entries[MAX];
static int used;

void poolinit(Pool *pool, unsigned slot) { *pool = (Pool){malloc(SLAB), slot, 0}; }

void *poolalloc(Pool *pool, unsigned bytes) {
  char *p = pool->slab + pool->used;
  pool->used += (bytes + pool->slot - 1) / pool->slot * pool->slot;
  return p;
}

void pool_unregister(Pool *pool, void *p) {
  for (int i = 0; i < used; i++)
    if (entries[i].pool == pool && entries[i].base == p) entries[i] = entries[--used];
}

void pool_register(Pool *pool, void *p, unsigned size) {
  pool_unregister(pool, p);
  if (size) entries[used++] = (struct entry){pool, p, size};
}

void pool_register_debug(Pool *pool, void *p, unsigned size, unsigned tag, const char *file, unsigned line) {
  pool_register(pool, p, size);
  if (size) entries[used - 1].debug = 1;
}

void pool_register_stack(Pool *pool, void *p, unsigned size) { pool_register(pool, p, size); }
void pool_register_global(Pool *pool, void *p, unsigned size) { pool_register(pool, p, size); }
void pool_unregister_stack(Pool *pool, void *p) { pool_unregister(pool, p); }
void pool_reregister(Pool *pool, void *p, void *old, unsigned size) { pool_unregister(pool, old), pool_register(pool, p, size); }

// As in the real runtime, the search of a slab aborts on an address inside a slot.
static struct entry find(Pool *pool, const char *p, int slots) {
  for (int i = 0; i < used; i++) {
    struct entry e = entries[i];
    if ((e.pool == pool || !e.pool) && e.base <= p && p < e.base + e.size) return e;
  }
  if (!slots || !pool || p < pool->slab || p >= pool->slab + SLAB) return (struct entry){0};
  if ((p - pool->slab) % pool->slot) abort();
  return (struct entry){pool, (char *)p, pool->slot};
}

static void check(Pool *pool, const char *p, const char *last, int complete, int slots) {
  struct entry e = find(pool, p, slots);
  if (!e.base) puts(complete ? "error: no object" : "unknown");
  else printf("%s %td of %u\n", last >= e.base && last < e.base + e.size ? "ok" : "error: out of bounds", p - e.base, e.size);
}

void poolcheck(Pool *pool, void *p, unsigned n) { check(pool, p, (char *)p + n - 1, 1, 1); }
void poolcheckui(Pool *pool, void *p, unsigned n) { check(pool, p, (char *)p + n - 1, 0, 1); }
void poolcheck_debug(Pool *pool, void *p, unsigned n, unsigned tag, const char *file, unsigned line) { poolcheck(pool, p, n); }
void poolcheckui_debug(Pool *pool, void *p, unsigned n, unsigned tag, const char *file, unsigned line) { poolcheckui(pool, p, n); }
void poolcheckstr(Pool *pool, const char *s) { check(pool, s, s + strlen(s), 1, 0); }
void *boundscheck(Pool *pool, void *source, void *result) { return check(pool, source, result, 1, 1), result; }
void *boundscheckui(Pool *pool, void *source, void *result) { return check(pool, source, result, 0, 1), result; }
void *exactcheck2(void *source, void *base, void *result, unsigned size) { return result; }
void poolcheck_free(Pool *pool, void *p) { check(pool, p, p, 1, 1); }
void poolcheck_freeui(Pool *pool, void *p) { check(pool, p, p, 0, 1); }
void poolcheck_free_debug(Pool *pool, void *p, unsigned tag, const char *file, unsigned line) { puts(find(pool, p, 0).debug ? "ok" : "error: no record"); }
void poolcheck_freeui_debug(Pool *pool, void *p, unsigned tag, const char *file, unsigned line) { puts(find(pool, p, 0).debug ? "ok" : "unknown"); }
void funccheckui(void *f, void **targets) {}

void funccheck(void *f, void **targets) {
  while (*targets && *targets != f) targets++;
  if (!*targets) puts("error: bad target");
}

char *pool_strcpy(Pool *toPool, Pool *fromPool, char *to, char *from, unsigned char complete) {
  check(toPool, to, to + strlen(from), complete & 1, 0);
  check(fromPool, from, from + strlen(from), complete & 2, 0);
  return strcpy(to, from);
}

char *pool_strcat(Pool *toPool, Pool *fromPool, char *to, char *from, unsigned char complete) {
  check(toPool, to, to + strlen(to) + strlen(from), complete & 2, 0);
  check(fromPool, from, from + strlen(from), complete & 1, 0);
  return strcat(to, from);
}

void *pool_memset(Pool *pool, void *p, int c, size_t n, unsigned char complete) {
  check(pool, p, (char *)p + n - !!n, complete & 1, 0);
  return memset(p, c, n);
}

void *unseen(void *p) {
  static char memory[64];
  return memory;
}
