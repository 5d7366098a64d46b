// Start-up, before any constructor of the program or of its libraries.

enum { VERIFY = 1 };

// A run is consecutive scalars of one type in the initialiser of a global.
struct run {
  u64 address, offset, count;
  u8 size, first, rest, unused;
  u32 writer;
};

static void initialise(const struct run *r) {
  u64 address = r->address + r->offset, size = r->count * r->size;
  for (u64 i = 0; i < size; i++)
    tags(address)[i] = i % r->size ? r->rest : r->first;
  sign(address, size, r->writer);
}

// The instrumented module defines __dsa_start, which calls __dsa_begin with two tables of words.
LINKAGE void __dsa_start(void);

HOOK void __dsa_begin(u64 fingerprint, u64 options, u64 thread_locals, u64 objects, u64 object_words, u64 runs,
                      u64 run_words) {
  struct event e = new_event(STARTED);
  e.other = options;
  program = fingerprint;
  record(&e);
  if (options & VERIFY)
    history = (u64 *)reserve(0, SPAN * sizeof *history);
  list_thread_locals = (void (*)(void))thread_locals;
  globals = (const struct global *)objects, globals_end = (const struct global *)((u64 *)objects + object_words);
  for (const struct global *g = globals; g < globals_end; g++)
    if (g->size)
      enrol(g->address, g->size, g->site);
  for (const struct run *r = (const struct run *)runs; (u64 *)r < (u64 *)runs + run_words; r++)
    initialise(r);
}

static void start(int argc, char **argv, char **environment) {
  (void)argc, (void)argv;
  int saved = errno;
  reserve(SPAN, 4 * SPAN + 3 * SKEW + STRETCH);
  stretches = (struct object **)reserve(0, SPAN / STRETCH * sizeof *stretches);
  keys = (u64 *)reserve(0, ((1 << KEY_BITS) + PROBES) * sizeof *keys);
  next_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
  pthread_key_create(&thread_end, end_thread);
  choose_trace(environment);
  __dsa_start();
  errno = saved;
}

#if defined(__PIC__) && !defined(__PIE__) // a shared library can have no .preinit_array
#define FIRST ".init_array.0"
#else
#define FIRST ".preinit_array"
#endif
__attribute__((section(FIRST), used)) static void (*starter)(int, char **, char **) = start;
