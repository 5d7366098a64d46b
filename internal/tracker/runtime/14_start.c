// Start-up. The runtime starts before any constructor, and each module then announces itself.

#pragma clang optimize off // this runs once, and the runtime then compiles sooner

// Only equal copies of the runtime can share a process. dsa puts a checksum of the source here.
#define SHARED_VERSION 0x0

static const char mixed_versions[] =
    "parts of this program were built with different versions of dsa: build them again";

static const char no_address_space[] =
    "cannot reserve address space for shadow memory: lift any ulimit -v, and use no sanitizer";

// map_shadows maps the shadows, unless a copy of the runtime in another library has. It returns what
// went wrong, or null.
static const char *map_shadows(void) {
  const u64 page = LARGEST_PAGE;
  if (!map_zeros(SHARED_AT, sizeof *shared)) {
    unsigned char resident;
    if (errno != EEXIST || mincore((void *)SHARED_AT, 1, &resident))
      return no_address_space;
    if (shared->version != SHARED_VERSION)
      return mixed_versions;
    return NULL;
  }
  if (!map_zeros(CELLS_AT & -page, SHADOWS_END - (CELLS_AT & -page)))
    return no_address_space;
  shared->version = SHARED_VERSION;
  shared->cell_count = FIRST_TYPED;
  shared->layout_count = 1;
  *cell_at(0) = NOWHERE;
  return NULL;
}

// Why the runtime could not start. The first module reports it, since that knows whom to tell.
static const char *start_problem;

// __dsa_start may be called again. A program whose runtime is compiled with -fPIC calls it early itself.
HOOK void __dsa_start(int argc, char **argv, char **environment) {
  (void)argc;
  (void)argv;
  if (shadows_exist || start_problem)
    return;
  int saved = errno;
  first_environment = environment;
  start_problem = map_shadows();
  seen_keys = (u64 *)map_zeros(0, ((1 << KEY_BITS) + PROBES) * sizeof *seen_keys);
  if (!seen_keys || pthread_key_create(&thread_end, end_thread))
    start_problem = no_address_space;
  if (start_problem)
    return;
  shadows_exist = 1;

  find_allocator();
  if (dlsym(RTLD_DEFAULT, "free") == (void *)tracked_free)
    shared->sees_free = 1;
  errno = saved;
}

#if defined(__PIC__) && !defined(__PIE__) // a shared library can have no .preinit_array
#define FIRST ".init_array.0"
#else
#define FIRST ".preinit_array"
#endif
__attribute__((section(FIRST), used)) static void (*starter)(int, char **, char **) = __dsa_start;

// enrol_function gives a function its signature. Two that share a granule get none: the linker may
// have merged them.
static void enrol_function(const struct module *m, const struct global *g) {
  struct layout *l = intern_layout(m, 0, m->origins[g->origin].type, 1, ANONYMOUS);
  if (LOAD(shared->cell_count) < CELLS / 4)
    l = intern_layout(m, g->origin, m->origins[g->origin].type, 1, 0);
  u16 *cell = cell_at(g->address);
  if (*cell >= FIRST_TYPED && l && type_of(shared->cells[*cell].layout)->key == type_of(l)->key)
    return;
  *cell = l && *cell == EMPTY ? intern_cell(l, -(i64)(g->address % GRANULE)) : (u16)UNKNOWN;
}

static void enrol_globals(const struct module *m) {
  for (const struct global *g = m->globals; g < m->globals + m->globals_count; g++) {
    u32 type = m->origins[g->origin].type;
    // Of very many globals, the later ones share their cells with others of their type.
    u32 plenty = LOAD(shared->cell_count) < CELLS / 2;
    if (!g->size)
      enrol_function(m, g);
    else
      enrol(g->address, g->size, layout_for(m, plenty ? g->origin : 0, type, g->size, plenty ? 0 : ANONYMOUS));
  }
}

static pid_t first_process;

static void count_exit(int status, void *module) {
  struct event *counters = ((struct module *)module)->counters;
  if (getpid() != first_process)
    return;
  ADD(counters->as.counters.exits, 1);
  if (status & 0xff)
    counters->as.counters.status = status & 0xff;
}

// Only glibc has this.
#ifdef __cplusplus
extern "C"
#endif
    int dsa_on_exit(void (*)(int, void *), void *) __asm__("on_exit") __attribute__((weak));

static void count_start(struct module *m) {
  m->counters = record_once(new_event(COUNTERS, m));
  if (m->counters && m->flags & HAS_MAIN && dsa_on_exit) {
    first_process = getpid();
    ADD(m->counters->as.counters.starts, 1);
    dsa_on_exit(count_exit, m);
  }
}

// __dsa_begin is called by the first constructor of each module.
HOOK void __dsa_begin(u64 module) {
  struct module *m = (struct module *)module;
  int saved = errno;
  if (*m->trace_path)
    supervised_trace = m->trace_path;
  __dsa_start(0, NULL, environ);
  if (!start_problem && shared->modules && shared->modules->version != m->version)
    start_problem = mixed_versions;
  open_trace(m);
  count_start(m);

  u64 layouts_size = (m->origins_count + m->checks_count) * sizeof *m->recent_layouts;
  u8 *state = (u8 *)map_zeros(0, layouts_size + (m->checks_count + 1) * sizeof *m->settled);
  if (!state || start_problem) {
    give_up(m, "");
    die(start_problem ? start_problem : no_address_space, "");
  }
  m->recent_layouts = (struct layout **)state;
  m->settled = (u32 *)(state + layouts_size);
  if (m->flags & VERIFY)
    start_verifying(m);
  assign_tags(m);
  enrol_globals(m);
  if (thread_state == RUNNING)
    m->list_thread_locals();

  STORE(m->started, 1);
  do
    m->next = LOAD(shared->modules);
  while (!REPLACE(shared->modules, m->next, m));
  errno = saved;
}
