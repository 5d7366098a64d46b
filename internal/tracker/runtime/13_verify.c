// What --verify adds: the object that each access reaches, the scalar type of each byte, and the
// function that each call runs. It shares nothing with the checks above, since it must not depend on
// the guards that it tests. Only one module of a process can be verified.

// These shadows are too large for more than the low 42 bits of an address.
#define VERIFIED_SPAN ((u64)1 << 42)

// At most one registered object starts in so many bytes.
enum { GRAIN = 16, STRETCH = 4096 };

struct object {
  u32 site;     // 0 if no live object starts here
  u32 wrapper;  // the call of an allocation wrapper that returned it, or 0
  u64 skew : 4; // where in its grain it starts
  u64 size : 60;
};

static const struct module *verified;
static struct object *objects;    // for each grain
static struct object **stretches; // for each stretch, the object that last reached into it from below
static u8 *codes;    // for each byte, the scalar that it was written as, which copies carry; 0 for none
static u64 *history; // for each byte, its last typed use: the access, then the code in the low 8 bits

static u64 index_of(u64 address) { return address % VERIFIED_SPAN; }

static struct object *grain_at(u64 address) { return objects + index_of(address) / GRAIN; }

static u8 *codes_at(u64 address) { return codes + index_of(address); }

static u64 start_of(const struct object *o) { return (u64)(o - objects) * GRAIN + o->skew; }

static u64 offset_in(const struct object *o, u64 address) { return index_of(address) - start_of(o); }

static void start_verifying(const struct module *m) {
  objects = (struct object *)map_zeros(0, (VERIFIED_SPAN + STRETCH) / GRAIN * sizeof *objects);
  stretches = (struct object **)map_zeros(0, VERIFIED_SPAN / STRETCH * sizeof *stretches);
  codes = (u8 *)map_zeros(0, VERIFIED_SPAN + STRETCH);
  history = (u64 *)map_zeros(0, (VERIFIED_SPAN + STRETCH) * sizeof *history);
  if (!objects || !stretches || !codes || !history || verified)
    die("cannot reserve the address space that --verify needs", "");
  verified = m;
  verifying = 1;
}

static void add_object(u64 address, u64 size, u32 site) {
  struct object *o = grain_at(address);
  struct object fresh = {site, 0, address % GRAIN, size};
  wipe(history + index_of(address), size * sizeof *history);
  *o = fresh;
  for (u64 i = index_of(address) / STRETCH + 1; i * STRETCH < index_of(address) + size; i++)
    stretches[i] = o;
}

// object_starting_at returns null unless a live object starts exactly at the address.
static struct object *object_starting_at(u64 address) {
  struct object *o = grain_at(address);
  return o->site && o->skew == address % GRAIN ? o : NULL;
}

// object_holding scans backwards, which is slow, but registering then costs only one record.
static struct object *object_holding(u64 address) {
  struct object *o = grain_at(address);
  struct object *first = grain_at(address & -STRETCH);
  while (o >= first && (!o->site || start_of(o) > index_of(address)))
    o--;
  if (o < first)
    o = stretches[index_of(address) / STRETCH];
  return o && o->site && offset_in(o, address) < o->size ? o : NULL;
}

static int verifiable(u64 address, u64 size) {
  return verifying && trackable(address, size) && size < VERIFIED_SPAN - index_of(address);
}

// __dsa_verify_object starts the life of an object, with no types.
HOOK void __dsa_verify_object(u64 address, u64 size, u64 site) {
  if (!verifiable(address, size))
    return;
  wipe(codes_at(address), size);
  add_object(address, size, site);
}

HOOK void __dsa_verify_variable(u64 address, u64 size, u64 site) {
  note_stack(address, size);
  __dsa_verify_object(address, size, site);
}

HOOK void __dsa_verify_thread_local(u64 address, u64 size, u64 site) {
  add_object(address, size, thread_state == ENDED ? 0 : site);
}

// __dsa_verify_resized registers the result of realloc, which keeps the types that it has carried.
HOOK void __dsa_verify_resized(u64 address, u64 size, u64 site) {
  if (verifiable(address, size) && object_starting_at(address))
    add_object(address, size, site);
  else
    __dsa_verify_object(address, size, site);
}

// __dsa_verify_wrapped names an object after the wrapper call that returned it, perhaps past a header.
HOOK void __dsa_verify_wrapped(u64 address, u64 site) {
  struct object *o = verifiable(address, 1) ? object_holding(address) : NULL;
  if (o)
    o->wrapper = site;
}

HOOK void __dsa_verify_end(u64 address) {
  struct object *o = verifying ? object_starting_at(address) : NULL;
  if (o)
    o->site = 0;
}

static void verify_unwind(u64 from, u64 limit) {
  if (verifying)
    wipe(grain_at(from), (grain_at(limit) - grain_at(from)) * sizeof(struct object));
}

// verify_free finds the object in a block even behind a header, as an exception has one.
static void verify_free(u64 block, u64 size) {
  const u64 longest_header = 128;
  wipe(codes_at(block), size);
  for (struct object *o = grain_at(block); o <= grain_at(block + least(size - 1, longest_header)); o++) {
    if (o->site && start_of(o) - index_of(block) < size) {
      o->site = 0;
      return;
    }
  }
}

static void carry_codes(u64 to, u64 from, u64 size) {
  struct object *o = object_starting_at(from);
  if (!o)
    return;
  u64 kept = least(o->size, size);
  if (to == from)
    wipe(codes_at(to + kept), o->size - kept);
  else
    memcpy(codes_at(to), codes_at(from), kept);
  add_object(to, size, o->site);
}

// The library's realloc would release the old block, to other threads, before its types were carried
// over. This one allocates with room to spare, so that growth takes linear time.
static void *verify_realloc(void *block, size_t size) {
  if (!block)
    return malloc(size);
  if (!size) {
    tracked_free(block);
    return NULL;
  }
  u64 room = malloc_usable_size(block);
  u64 ample = room + room / 4;
  if (size <= room && size >= room / 2) {
    forget((u64)block, room);
    carry_codes((u64)block, (u64)block, size);
    return block;
  }
  void *moved = size > room && size < ample ? malloc(ample) : NULL;
  if (!moved)
    moved = malloc(size);
  if (!moved)
    return NULL;
  memcpy(moved, block, least(room, size));
  carry_codes((u64)moved, (u64)block, size);
  tracked_free(block);
  return moved;
}

static void observe(u32 kind, u32 at, u32 other, u32 site, u32 wrapper) {
  if (!is_new(mix(mix((u64)at << 32 | other) + ((u64)site << 32 | wrapper)) + 2 * kind))
    return;
  struct event e = new_event(kind, verified);
  struct observation o = {at, other, site, wrapper};
  e.as.observation = o;
  record(e);
}

// object_reached tries first the object that the access found last time.
static const struct object *object_reached(u64 address, u32 access) {
  enum { REMEMBERED = 1 << 12 };
  static const struct object *recent[REMEMBERED];
  if (thread_state == NOT_BEGUN)
    begin_thread();
  const struct object *o = LOAD(recent[access % REMEMBERED]);
  if (!o || !o->site || offset_in(o, address) >= o->size) {
    o = object_holding(address);
    STORE(recent[access % REMEMBERED], o);
  }
  return o;
}

// __dsa_verify_access records which object an access reaches, and whether one of its bytes was last
// used as another type, or was copied from one. The pattern has a code for each of size bytes.
HOOK void __dsa_verify_access(u64 address, u64 size, u64 pattern, u64 access, u64 reads) {
  const struct object *o = verifying ? object_reached(address, access) : NULL;
  if (!o)
    return;
  observe(TOUCHED, access, 0, o->site, o->wrapper);
  size = least(size, o->size - offset_in(o, address));
  for (u64 i = 0; i < size; i++) {
    u8 code = ((const u8 *)pattern)[i];
    if (!code)
      continue;
    u64 *use = history + index_of(address) + i;
    u8 written = codes_at(address)[i];
    if (*use && (u8)*use != code)
      observe(CLASH, access, *use >> 8, o->site, o->wrapper);
    else if (reads && written && written != code)
      observe(CLASH, access, access, o->site, o->wrapper);
    *use = access << 8 | code;
  }
}

// __dsa_verify_write gives a range the codes of a pattern, repeated.
HOOK void __dsa_verify_write(u64 address, u64 size, u64 pattern, u64 period) {
  if (!verifiable(address, size))
    return;
  for (u64 done = 0; done < size; done += period)
    memcpy(codes_at(address + done), (const void *)pattern, least(period, size - done));
}

// __dsa_verify_copy gives a range the codes of another.
HOOK void __dsa_verify_copy(u64 to, u64 from, u64 size) {
  if (verifiable(to, size))
    memmove(codes_at(to), codes_at(from), size);
}

// __dsa_verify_fetch keeps the codes of a value that is loaded only to be stored again.
HOOK void __dsa_verify_fetch(u64 kept, u64 from, u64 size) {
  if (verifying)
    memcpy((void *)kept, codes_at(from), size);
}

// __dsa_verify_clear is for a range that gets a value with no type.
HOOK void __dsa_verify_clear(u64 address, u64 size) {
  if (verifiable(address, size))
    wipe(codes_at(address), size);
}

// __dsa_verify_fill is for a range that a library may fill. Its size is only an upper limit.
HOOK void __dsa_verify_fill(u64 address, u64 size) {
  const struct object *o = verifiable(address, 1) ? object_holding(address) : NULL;
  if (o)
    wipe(codes_at(address), least(size, o->size - offset_in(o, address)));
}

// A run is consecutive scalars of one type in the initialiser of a global.
struct run {
  u64 address;
  u64 offset;
  u64 size;
  u64 pattern;
  u64 period;
};

static const struct global *verified_globals;
static u64 verified_global_count;

// __dsa_verify_globals registers the variables and the functions, each with its site as its origin.
HOOK void __dsa_verify_globals(u64 globals, u64 global_count, u64 runs, u64 run_count) {
  verified_globals = (const struct global *)globals;
  verified_global_count = global_count;
  for (const struct global *g = verified_globals; g < verified_globals + global_count; g++)
    if (g->size)
      add_object(g->address, g->size, g->origin);
  for (const struct run *r = (const struct run *)runs; r < (const struct run *)runs + run_count; r++)
    __dsa_verify_write(r->address + r->offset, r->size, r->pattern, r->period);
}

// __dsa_verify_call records the function that an indirect call reaches, if it is in the module.
HOOK void __dsa_verify_call(u64 address, u64 call) {
  if (!verifying || !is_new(mix(mix(address) + call)))
    return;
  for (const struct global *g = verified_globals; g < verified_globals + verified_global_count; g++)
    if (g->address == address && !g->size)
      observe(TOUCHED, call, 0, g->origin, 0);
}
