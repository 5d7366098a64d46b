// The heap. A block is registered where it is allocated, but any library may release it. So free
// and realloc are replaced, unless the program has its own.

// A type of at most this size in a larger block may be only the link of a free list, or a header.
enum { TINY = 16 };

static int is_typed(u16 cell) { return cell >= FIRST_TYPED && shared->cells[cell].layout->type; }

// may_place reports whether memory that the program hands out itself may get a type. On the stack it
// must be part of a registered variable, or nothing would take the type off again.
static int may_place(u64 address) { return !on_this_stack(address) || resolve(address) != EMPTY; }

// __dsa_allocated starts the life of a block. A failed allocation is ignored.
HOOK void __dsa_allocated(u64 address, u64 size, u64 module, u64 origin) {
  const struct module *m = (const struct module *)module;
  if (!trackable(address, size) || !m->started)
    return;
  const struct origin *o = &m->origins[origin];
  const struct type *t = &m->types[o->type];
  u32 type = o->type;
  u32 flags = 0;
  if (type && size > t->size) {
    int is_array = o->array && size % t->size == 0;
    if (is_array)
      type = o->array;
    if (is_array ? o->guessed : t->size <= TINY && !(t->flags & FLEXIBLE))
      flags |= LOOSE;
  }
  if (o->kind == CARVED) {
    if (!may_place(address))
      return;
    u16 cell = *cell_at(address);
    if (!type && is_typed(cell) && shared->cells[cell].layout->flags & COPIED)
      return; // the allocator has made a duplicate of something
    if (is_typed(cell))
      flags |= NESTED;
  }
  enrol_inline(address, size, layout_for(m, origin, type, size, flags));
}

// __dsa_resizing returns the layout of a block that is about to be resized.
HOOK u64 __dsa_resizing(u64 address) { return address ? (u64)place_at(address).layout : 0; }

// __dsa_resized registers the result of realloc. If the call gives it no type, it keeps the old one.
HOOK void __dsa_resized(u64 address, u64 size, u64 module, u64 origin, u64 old_layout) {
  const struct module *m = (const struct module *)module;
  const struct layout *old = (const struct layout *)old_layout;
  if (m->origins[origin].type || !old || !old->type) {
    __dsa_allocated(address, size, module, origin);
  } else if (trackable(address, size) && may_place(address)) {
    u32 flags = (old->flags & ~ANONYMOUS) | LOOSE;
    const struct type *t = type_of(old);
    // A container that has had one element may now get more.
    u32 type = flags & COPIED && t->array && size % t->size == 0 ? t->array : old->type;
    enrol(address, size, layout_for(old->module, old->origin, type, size, flags));
  }
}

// __dsa_release ends a block that goes back to an allocator other than the C library's.
HOOK void __dsa_release(u64 address) {
  if (!address)
    return;
  struct place p = place_at(address);
  if (p.layout) {
    struct extent e = extent_of(address, p);
    forget(e.start, e.size);
  }
}

// __dsa_freeing comes before a call of free or delete. It is needed where the runtime's free is not
// the one of the process: in a static program, and in a library that dlopen has loaded.
HOOK void __dsa_freeing(u64 address) {
  if (!shared->sees_free)
    __dsa_release(address);
}

// __dsa_unmapping comes before a call of munmap.
HOOK void __dsa_unmapping(u64 address, u64 size) {
  if (trackable(address, size))
    forget(address, size);
}

static int shadows_exist;
static int verifying;
static void verify_free(u64 block, u64 size);
static void *verify_realloc(void *block, size_t size);

static void (*next_free)(void *);
static void *(*next_realloc)(void *, size_t);

// find_allocator may be entered again, since dlsym frees memory. That block is then not released.
SLOW void find_allocator(void) {
  PER_THREAD int looking;
  if (looking)
    return;
  looking = 1;
  next_realloc = (void *(*)(void *, size_t))dlsym(RTLD_NEXT, "realloc");
  next_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
  looking = 0;
}

static inline void forget_block(void *block) {
  if (!shadows_exist || !block)
    return;
  u64 size = malloc_usable_size(block);
  forget((u64)block, size);
  if (verifying)
    verify_free((u64)block, size);
}

static void tracked_free(void *block) __asm__("dsa_tracked_free");
static void *tracked_realloc(void *block, size_t size) __asm__("dsa_tracked_realloc") __attribute__((used));

static void tracked_free(void *block) {
  forget_block(block);
  if (!next_free)
    find_allocator();
  if (next_free)
    next_free(block);
}

// The types go before the block does, since another thread may get its memory at once.
static void *tracked_realloc(void *block, size_t size) {
  if (verifying)
    return verify_realloc(block, size);
  forget_block(block);
  if (!next_realloc)
    find_allocator();
  return next_realloc ? next_realloc(block, size) : NULL;
}

#define REPLACES(name, target) __asm__(name) __attribute__((weak, visibility("default"), alias(target)))
void dsa_free(void *block) REPLACES("free", "dsa_tracked_free");
void *dsa_realloc(void *block, size_t size) REPLACES("realloc", "dsa_tracked_realloc");
