// The heap. Allocations are registered where they are made, but a block may be released by any
// library, so free and realloc are replaced. The replacements give way to the program's own.

// __dsa_resized registers the result of realloc, which keeps the types that it has carried over.
HOOK void __dsa_resized(u64 address, u64 size, u64 site) {
  if (size && starting_at(address))
    enrol(address, size, site);
  else
    __dsa_register(address, size, site);
}

// __dsa_wrapped names an object after the wrapper call that returned it, perhaps past a header.
HOOK void __dsa_wrapped(u64 address, u64 site) {
  struct object *o = address ? containing(address) : NULL;
  if (o)
    o->wrapper = site;
}

static void (*next_free)(void *); // null until the shadows exist

void dsa_free(void *block) __asm__("free") __attribute__((weak, visibility("default")));
void *dsa_realloc(void *block, size_t size) __asm__("realloc") __attribute__((weak, visibility("default")));

// unregister_block finds the object in a block even behind a header, as an exception has one.
static void unregister_block(u64 block, u64 size) {
  const u64 longest_header = 128;
  for (struct object *o = grain(block); o <= grain(block + least(size - 1, longest_header)); o++)
    if (o->site && start_of(o) >= INDEX(block) && start_of(o) < INDEX(block) + size) {
      o->site = 0;
      return;
    }
}

// Whoever gets the block next may be a library, which must not find types in it.
void dsa_free(void *block) {
  if (!block || !next_free)
    return;
  u64 size = malloc_usable_size(block);
  unregister_block((u64)block, size);
  forget((u64)block, size);
  next_free(block);
}

// carry moves the types of a registered block to its new place.
static void carry(u64 to, u64 from, u64 size) {
  struct object *o = starting_at(from);
  if (!o)
    return;
  u64 kept = least(o->size, size);
  if (to == from) {
    forget(to + kept, o->size - kept);
  } else {
    memcpy(tags(to), tags(from), kept);
    memcpy(writers(to), writers(from), kept * sizeof(u16));
  }
  enrol(to, size, o->site);
}

// The library's realloc would release the old block, to other threads, before its types were
// carried over. This one allocates with room to spare, so that growth takes linear time.
void *dsa_realloc(void *block, size_t size) {
  if (!block)
    return malloc(size);
  if (!size) {
    dsa_free(block);
    return NULL;
  }
  u64 room = malloc_usable_size(block), ample = room + room / 4;
  void *moved = block;
  if (size > room || size < room / 2) {
    moved = size > room && size < ample ? malloc(ample) : NULL;
    if (!moved && !(moved = malloc(size)))
      return NULL;
    memcpy(moved, block, least(room, size));
  }
  if (next_free)
    carry((u64)moved, (u64)block, size);
  if (moved != block)
    dsa_free(block);
  return moved;
}
