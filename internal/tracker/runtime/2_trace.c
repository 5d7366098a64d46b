// The trace: a file of fixed-size events. Each is appended at once through a descriptor of its own,
// so that it survives a crash, a fork and a program that closes every descriptor.

enum { STARTED, CONFLICT, TOUCHED, CLASH };

// Instructions and sites are numbered from 1; 0 is none.
struct event {
  u32 program; // a fingerprint of the module
  u8 kind;
  u8 tag; // CONFLICT: what the byte was written as
  u16 unused;
  u32 at;     // the access
  u32 within; // the byte's offset in the access
  u32 other;  // CONFLICT: the writer's number; CLASH: the earlier access; STARTED: the options
  u32 site, wrapper;
  u32 padding;
  u64 offset; // the byte's offset in the object
};

static struct event new_event(u8 kind) {
  struct event e;
  memset(&e, 0, sizeof e);
  e.kind = kind;
  return e;
}

static u32 program;
static char trace[2 * 4096];

// choose_trace fixes the path before the program can change directory. The environment is passed
// in because the C library has not yet stored it.
static void choose_trace(char **environment) {
  static const char variable[] = "DSA_TRACE=";
  const char *name = "dsa.trace";
  for (char **entry = environment; entry && *entry; entry++)
    if (!strncmp(*entry, variable, sizeof variable - 1))
      name = *entry + sizeof variable - 1;
  if (name[0] != '/' && getcwd(trace, sizeof trace / 2))
    strcat(trace, "/");
  strncat(trace, name, sizeof trace / 2 - 2);
}

static void record(struct event *e) {
  static const char warning[] = "dsa: cannot write the trace; set DSA_TRACE to a file that can be written\n";
  static int warned;
  int saved = errno;
  e->program = program;
  long file = syscall(SYS_openat, AT_FDCWD, trace, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  int failed = file < 0 || syscall(SYS_write, file, e, sizeof *e) != sizeof *e;
  if (file >= 0)
    syscall(SYS_close, file);
  if (failed && !__atomic_exchange_n(&warned, 1, __ATOMIC_RELAXED))
    syscall(SYS_write, STDERR_FILENO, warning, sizeof warning - 1);
  errno = saved;
}

// The keys of the events that were recorded, in a hash set. A key that is lost, to a race or to a
// full neighbourhood, only makes an event appear again.
enum { KEY_BITS = 21, PROBES = 32 };
static u64 *keys;

static u64 mix(u64 x) { return (x ^ x >> 31) * 0x9e3779b97f4a7c15; }

// slot returns the place that holds key, or where it should go. A key is not zero.
static u64 *slot(u64 key) {
  u64 *place = keys + (mix(key) >> (64 - KEY_BITS));
  for (int i = 0; i < PROBES && *place && *place != key; i++)
    place++;
  return place;
}

static int seen(u64 key) { return *slot(key) == key; }

static void remember(u64 key) { __atomic_store_n(slot(key), key, __ATOMIC_RELAXED); }
