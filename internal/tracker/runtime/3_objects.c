// The registry of objects. Registering costs one record, in a shadow with a place for every 16
// bytes. Looking up scans backwards, which is slow, but is needed only to name a new conflict.

enum { GRAIN = 16, STRETCH = 4096 };

struct object {
  u32 site;    // 0 if no live object starts here
  u32 wrapper; // the call of an allocation wrapper that returned it, or 0
  u64 skew : 4; // where in its grain it starts
  u64 size : 60;
};

static struct object *grain(u64 address) { return (struct object *)(4 * SPAN + 3 * SKEW) + INDEX(address) / GRAIN; }

static u64 start_of(const struct object *o) { return (u64)(o - grain(0)) * GRAIN + o->skew; }

static u64 offset_in(const struct object *o, u64 address) { return INDEX(address) - start_of(o); }

// For each stretch, the object that last reached into it from below.
static struct object **stretches;

// Under --verify, the last typed use of each byte: the access, then its tag in the low 8 bits.
static u64 *history;

static void enrol(u64 address, u64 size, u32 site) {
  struct object *o = grain(address), fresh = {site, 0, address % GRAIN, size};
  if (history)
    wipe(history + INDEX(address), size * sizeof *history);
  *o = fresh;
  for (u64 i = INDEX(address) / STRETCH + 1; i * STRETCH < INDEX(address) + size; i++)
    stretches[i] = o;
}

// starting_at returns the live object that starts exactly at address, or null.
static struct object *starting_at(u64 address) {
  struct object *o = grain(address);
  return o->site && o->skew == address % GRAIN ? o : NULL;
}

static struct object *containing(u64 address) {
  struct object *o = grain(address), *first = grain(address & -STRETCH);
  while (o >= first && (!o->site || start_of(o) > INDEX(address)))
    o--;
  if (o < first)
    o = stretches[INDEX(address) / STRETCH];
  return o && o->site && offset_in(o, address) < o->size ? o : NULL;
}

// __dsa_register starts the life of an object, with no types. A failed allocation is ignored.
HOOK void __dsa_register(u64 address, u64 size, u64 site) {
  if (address && address != (u64)MAP_FAILED && size && size < SPAN - INDEX(address)) {
    forget(address, size);
    enrol(address, size, site);
  }
}

HOOK void __dsa_unregister(u64 address) {
  struct object *o = starting_at(address);
  if (o)
    o->site = 0;
}

// Thread-local variables. The module has a function that calls __dsa_thread_local for each.
static void (*list_thread_locals)(void);
PER_THREAD int thread_started;
static pthread_key_t thread_end;

// __dsa_thread_local registers a variable of this thread, or unregisters it as the thread ends.
HOOK void __dsa_thread_local(u64 address, u64 size, u64 site) { enrol(address, size, thread_started > 0 ? site : 0); }

static void end_thread(void *unused) {
  (void)unused;
  thread_started = -1;
  list_thread_locals();
}

// find returns the registered object that holds a byte, or null. Nothing tells the tracker of a
// new thread, so its variables are registered by its first look-up.
static struct object *find(u64 address) {
  if (!thread_started) {
    thread_started = 1;
    pthread_setspecific(thread_end, &thread_end);
    list_thread_locals();
  }
  return containing(address);
}

// The stack. A frame that returns unregisters its variables one by one. Those that an exception or
// longjmp skips are swept up where control lands, from the lowest address that was registered.
PER_THREAD u64 lowest = UINT64_MAX;

HOOK void __dsa_stack(u64 address, u64 size, u64 site) {
  lowest = least(lowest, address);
  __dsa_register(address, size, site);
}

// __dsa_here returns an address just below its caller's frame.
HOOK u64 __dsa_here(void) { return (u64)__builtin_frame_address(0); }

// __dsa_unwind unregisters the stack variables below limit.
HOOK void __dsa_unwind(u64 limit) {
  const u64 deepest = 1 << 28; // anything further away is on another stack
  if (lowest < limit && limit - lowest < deepest)
    wipe(grain(lowest), (grain(limit) - grain(lowest)) * sizeof(struct object));
  lowest = limit;
}

// forget_unregistered takes stale types off a range, up to the first object that starts in it.
static void forget_unregistered(u64 address, u64 size) {
  u64 n = 0;
  while (n < size && !grain(address + n)->site)
    n += GRAIN - (address + n) % GRAIN;
  forget(address, least(n, size));
}

// __dsa_va_start clears the places where variadic arguments arrive, which no instruction wrote.
HOOK void __dsa_va_start(u64 list) {
  const u64 *field = (const u64 *)list, on_stack = 512;
#if defined(__x86_64__)
  forget_unregistered(field[1], on_stack); // overflow_arg_area
  forget_unregistered(field[2], 176);      // reg_save_area
#else
  forget_unregistered(field[0], on_stack);  // __stack
  forget_unregistered(field[1] - 64, 64);   // __gr_top
  forget_unregistered(field[2] - 128, 128); // __vr_top
#endif
}
