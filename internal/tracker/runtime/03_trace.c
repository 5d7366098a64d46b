// The trace: a file of events, which every process of a run maps into its memory as it starts. So
// an event is kept through a crash, a fork, a change of user and the loss of all descriptors.

enum { COUNTERS = 1, FINDING, TOUCHED, CLASH };

enum { FRAMES = 16 };

// The counters sum up all runs of one module.
struct counters {
  u64 untyped; // how many checks passed because the type was not known
  u32 starts;
  u32 exits;
  u32 status; // the last one that was not 0
  u32 failed; // tracking stopped being whole
};

struct finding {
  u32 check;
  u32 rule;
  u32 aliases; // the finding has a label
  u32 source;  // which table origin is an index into
  u32 origin;
  u32 type;
  u64 offset;
  u64 size; // of an allocation that is too small
};
enum { NO_SOURCE, FROM_ORIGIN, FROM_CHECK, FROM_WRITER };

// An observation is what --verify records. Instructions and sites are numbered from 1.
struct observation {
  u32 at;
  u32 other; // CLASH: the earlier access
  u32 site;
  u32 wrapper;
};

struct event {
  u32 kind;  // written last; 0 while the event is not whole
  u32 flags; // those of the module
  u64 fingerprint;
  union {
    struct counters counters;
    struct finding finding;
    struct observation observation;
  } as;
  u32 frames[FRAMES]; // FINDING: the calls that led to it, as offsets in the program's file
  u64 unused;
};

struct trace {
  char magic[8];
  u64 version;
  u64 count; // of the events that were begun, which is too many if the trace is full
  u64 unused[13];
  struct event events[];
};
static const char trace_magic[8] = {'d', 's', 'a', 't', 'r', 'a', 'c', 'e'};

static struct trace *trace; // null if the program keeps none
static u64 trace_capacity;
static char **first_environment;

static void say(const char *text) {
  u64 left = strlen(text);
  while (left) {
    long written = syscall(SYS_write, STDERR_FILENO, text, left);
    if (written < 0 && errno == EINTR)
      continue;
    if (written <= 0)
      return;
    text += written;
    left -= written;
  }
}

// The trace that dsa run has chosen, or null.
static const char *supervised_trace;

// tell_supervisor lets dsa run know of a failure, which it could not see in a process that is not its
// own child. It listens on an abstract socket that is named after the directory of the trace.
static void tell_supervisor(void) {
  const char *end = strrchr(supervised_trace, '/');
  const char *name = end;
  while (name > supervised_trace && name[-1] != '/')
    name--;
  struct sockaddr_un address = {AF_UNIX, ""};
  u64 length = least(end - name, sizeof address.sun_path - 1);
  memcpy(address.sun_path + 1, name, length);
  int sender = socket(AF_UNIX, SOCK_DGRAM, 0);
  sendto(sender, "!", 1, MSG_DONTWAIT, (struct sockaddr *)&address, sizeof address.sun_family + 1 + length);
}

// die ends a program that cannot be checked, since it must not look like one that passed.
static void die(const char *problem, const char *subject) {
  if (supervised_trace)
    tell_supervisor();
  say("dsa: ");
  say(problem);
  say(subject);
  say("\n");
  _exit(2);
}

// variable reads the environment that the program started with. The C library may not have stored
// that yet.
static const char *variable(const char *name_and_equals) {
  u64 length = strlen(name_and_equals);
  for (char **entry = first_environment; entry && *entry; entry++)
    if (!strncmp(*entry, name_and_equals, length))
      return *entry + length;
  return "";
}

static const char *trace_path(const struct module *m) {
  const char *chosen = variable("DSA_TRACE=");
  if (*m->trace_path)
    return m->trace_path;
  if (*chosen)
    return chosen;
  return m->flags & ALWAYS_TRACE ? "dsa.trace" : "";
}

// prepare_trace gives a new file its header, checks that of an old one, and returns its size.
static u64 prepare_trace(int file, const char *path, const struct module *m) {
  struct trace header;
  memset(&header, 0, sizeof header);
  long got = pread(file, &header, sizeof header, 0);
  if (got == 0) {
    // Processes that start together write the same bytes, and none of them touches the count.
    memcpy(header.magic, trace_magic, sizeof trace_magic);
    header.version = m->version;
    u64 length = sizeof header.magic + sizeof header.version;
    if (pwrite(file, &header, length, 0) != (long)length)
      die("cannot write the trace ", path);
  }
  if (memcmp(header.magic, trace_magic, sizeof trace_magic) || header.version != m->version)
    die("this file is not a trace of this version of dsa; remove it, or set DSA_TRACE to another: ", path);

  // The file has holes, so room that is not used costs nothing.
  u64 size = (m->flags & VERIFY ? 1 << 23 : 1 << 15) * sizeof(struct event);
  struct stat status;
  if (fstat(file, &status) || ((u64)status.st_size < size && pwrite(file, "", 1, size) != 1))
    die("cannot write the trace ", path);
  return size;
}

static void open_trace(const struct module *m) {
  const char *path = trace_path(m);
  if (trace || !*path)
    return;
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    die(*m->trace_path ? "cannot write the trace " : "cannot write the trace; set DSA_TRACE to replace ", path);
  // The lock lasts as long as the mapping, also in children. It tells dsa run that they still run.
  flock(file, LOCK_SH);
  u64 size = prepare_trace(file, path, m);
  void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED)
    die("cannot map the trace ", path);
  close(file);
  trace_capacity = (size - sizeof(struct trace)) / sizeof(struct event);
  trace = (struct trace *)mapped;
}

static struct event new_event(u32 kind, const struct module *m) {
  struct event e;
  memset(&e, 0, sizeof e);
  e.kind = kind;
  e.flags = m->flags;
  e.fingerprint = m->fingerprint;
  return e;
}

// record returns the event in the trace, or null if there is no room for it.
static struct event *record(struct event e) {
  if (!trace)
    return NULL;
  u64 index = ADD(trace->count, 1);
  if (index >= trace_capacity)
    return NULL;
  struct event *kept = &trace->events[index];
  u32 kind = e.kind;
  e.kind = 0;
  *kept = e;
  STORE(kept->kind, kind);
  return kept;
}

// record_once keeps a trace small when a test suite starts the program thousands of times.
static struct event *record_once(struct event e) {
  u64 count = trace ? least(LOAD(trace->count), trace_capacity) : 0;
  for (u64 i = 0; i < count; i++) {
    struct event *old = &trace->events[i];
    if (LOAD(old->kind) != e.kind || old->fingerprint != e.fingerprint)
      continue;
    if (e.kind == COUNTERS || !memcmp(&old->as, &e.as, sizeof e.as))
      return old;
  }
  return record(e);
}

// count_untyped counts a check that passed on memory of unknown type, and reports whether such checks
// are still counted. That takes a call for each, so it stops at a number that makes the point.
static inline int count_untyped(const struct module *m) {
  enum { MOST_COUNTED = 1000000 };
  if (!m->counters || m->counters->as.counters.untyped >= MOST_COUNTED)
    return 0;
  ADD(m->counters->as.counters.untyped, 1);
  return 1;
}

// give_up says that checks will pass from now on that should not.
static void give_up(const struct module *m, const char *message) {
  static int said;
  int saved = errno;
  if (m->counters)
    m->counters->as.counters.failed = 1;
  if (!(m->flags & QUIET) && REPLACE(said, 0, 1))
    say(message);
  errno = saved;
}

// The keys of what has been reported, in a hash set. A key that is lost, to a race or to a full
// neighbourhood, only makes an event appear again.
enum { KEY_BITS = 21, PROBES = 32 };
static u64 *seen_keys;

// is_new adds a key to the set, and reports whether it was missing.
static int is_new(u64 key) {
  key |= 1;
  u64 *place = seen_keys + (mix(key) >> (64 - KEY_BITS));
  for (int i = 0; i < PROBES && *place && *place != key; i++)
    place++;
  return *place != key && __atomic_exchange_n(place, key, __ATOMIC_RELAXED) != key;
}
