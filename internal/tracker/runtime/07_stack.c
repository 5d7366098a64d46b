// Variables: on the stack, and those that each thread has for itself.

// A frame that returns ends its variables one by one. Those that an exception or longjmp skips are
// swept up where control lands, and those of a thread that is cancelled as it ends.
PER_THREAD u64 lowest; // no variable lies below this; 0 until the thread has one
PER_THREAD u64 highest;

// The most that one stack holds. Anything further away is on another, as a coroutine has.
#define DEEPEST_STACK ((u64)1 << 28)

static pthread_key_t thread_end;

enum { NOT_BEGUN, RUNNING, ENDED };
PER_THREAD int thread_state;

static void verify_unwind(u64 from, u64 limit);

static void list_thread_locals(void) {
  for (struct module *m = LOAD(shared->modules); m; m = m->next)
    m->list_thread_locals();
}

// begin_thread registers the variables of this thread. Nothing tells the runtime of a new thread,
// so this waits until the thread first needs the runtime.
SLOW void begin_thread(void) {
  int saved = errno;
  thread_state = RUNNING;
  pthread_setspecific(thread_end, &thread_end);
  list_thread_locals();
  errno = saved;
}

static void end_thread(void *unused) {
  (void)unused;
  thread_state = ENDED;
  list_thread_locals();
  if (lowest && lowest < highest)
    forget(lowest, highest - lowest);
}

// __dsa_thread_local is called by a module's list_thread_locals, for each of its variables.
HOOK void __dsa_thread_local(u64 address, u64 size, u64 module, u64 origin) {
  const struct module *m = (const struct module *)module;
  if (thread_state == ENDED)
    forget(address, size);
  else
    enrol(address, size, layout_for(m, origin, m->origins[origin].type, size, 0));
}

SLOW void widen_stack(u64 address, u64 size) {
  if (thread_state == NOT_BEGUN)
    begin_thread();
  int other_stack = address + DEEPEST_STACK < highest || address > lowest + DEEPEST_STACK;
  if (other_stack || address < lowest)
    lowest = address & -GRANULE;
  if (other_stack || address + size > highest)
    highest = address + size;
}

static inline void note_stack(u64 address, u64 size) {
  if (address < lowest || address + size > highest)
    widen_stack(address, size);
}

// on_this_stack guesses whether an address belongs to a frame of this thread.
static int on_this_stack(u64 address) { return address - (u64)__builtin_frame_address(0) < (u64)8 << 20; }

// __dsa_enter starts the life of a variable.
HOOK void __dsa_enter(u64 address, u64 size, u64 module, u64 origin) {
  const struct module *m = (const struct module *)module;
  if (!trackable(address, size) || !m->started)
    return;
  note_stack(address, size);
  // A variable has the same layout each time, even if it is an array of another length.
  struct layout *l = LOAD(m->recent_layouts[origin]);
  enrol_inline(address, size, l ? l : layout_for(m, origin, m->origins[origin].type, size, 0));
}

// __dsa_enter_unions starts the life of a variable that holds unions, of which no member is known.
HOOK void __dsa_enter_unions(u64 address, u64 size) {
  if (!trackable(address, size))
    return;
  note_stack(address, size);
  forget_members(address, size);
}

// __dsa_leave ends the life of a variable.
HOOK void __dsa_leave(u64 address, u64 size) { forget(address, size); }

// __dsa_here returns an address just below its caller's frame.
HOOK u64 __dsa_here(void) { return (u64)__builtin_frame_address(0) + 2 * sizeof(void *); }

// __dsa_unwind ends the variables below limit.
HOOK void __dsa_unwind(u64 limit) {
  if (!lowest || lowest >= limit || limit - lowest > DEEPEST_STACK)
    return;
  forget(lowest, limit - lowest);
  verify_unwind(lowest, limit);
  lowest = limit;
}
