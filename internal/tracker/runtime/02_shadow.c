// The shadows, and the state that all modules of a process share. Both lie at fixed addresses, so
// that inline code needs no pointer to them, and so that a library's copy of the runtime finds them.
//
// Each granule of memory has a cell: a number that stands for "offset 16 of a struct point that was
// allocated in line 7". A check loads the cell and looks it up in the row of its claim.

enum { GRANULE = 8, CELLS = 1 << 16, TAGS = 1 << 8 };

// The low 44 bits of an address index the shadows. Linux keeps a program's regions apart in those.
#define SPAN ((u64)1 << 44)
#define GRANULES (SPAN / GRANULE)

#define SHARED_AT ((u64)0x70000000)
// The odd start keeps data and its shadow from evicting each other from the cache.
#define CELLS_AT ((u64)0x7f5a3840)
#define TAGS_AT (2 * GRANULES + (u64)0x80273480)
#define RANGES_AT (4 * GRANULES + (u64)0x100000000)
#define SHADOWS_END (6 * GRANULES)

// The cells that belong to no layout.
enum {
  EMPTY = 0,     // no small object lies here, and no check has looked for a large one
  UNKNOWN = 1,   // the type is not known
  NOWHERE = 2,   // the null pointer, which may have any type
  TAIL = 3,      // TAIL + n: a block goes on past its type, and lacks the last n bytes of this granule
  FIRST_TYPED = 16,
};

// What a row of answers says about a cell.
enum { NOT_ASKED, PASSES, PASSES_UNTYPED };

// An object of fewer bytes than this has all its cells written. A larger one is a range.
enum { LARGE = 512 };

// A layout is what objects of one origin and type share.
struct layout {
  const struct module *module;
  u32 origin; // an index into module.origins, or into module.checks if the layout is CLAIMED
  u32 type;   // 0 for fresh memory
  u64 size;   // of the bytes that its cells describe; UINT64_MAX for an array
  u32 flags;
  u16 has_ranges;             // some object with it has been large
  u16 filled;                 // how many of cells are known
  u16 cells[LARGE / GRANULE]; // those of an object's first granules
};
enum {
  CLAIMED = 1,   // a check gave the type
  LOOSE = 2,     // the memory may be given another type by writing to it
  NESTED = 4,    // the object lies inside another, which may start at the same address
  ANONYMOUS = 8, // cells ran short, so the origin is not kept
  COPIED = 16,   // a copy brought the type, so the memory may be a buffer that is also read as words
};

struct cell {
  struct layout *layout;
  i64 offset; // of the granule in the object
};

struct tag {
  const struct module *module;
  const struct writer *writer;
};

enum { LAYOUTS = 1 << 17, SLOTS = 1 << 18 };

struct shared {
  u64 version;
  struct module *modules;
  u32 sees_free;    // a runtime has replaced free for the whole process
  u32 has_tags;     // some module tracks unions
  u32 has_loose;    // some memory has been given a loose type
  u32 small_unions; // some union does not start a granule
  u32 range_levels; // a bit for each level that has been used
  u32 loose_levels; // and for each that has had a loose type
  u32 cell_count;
  u32 layout_count;
  u32 tag_count;
  char apart[64]; // keeps the busy counter off the cache line of the flags
  u64 range_count;
  struct tag tags[TAGS];
  struct cell cells[CELLS];
  u32 cell_slots[SLOTS]; // hash tables, of indices
  u32 layout_slots[SLOTS];
  struct layout layouts[LAYOUTS];
};
#define shared ((struct shared *)SHARED_AT)

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_RELAXED)
#define REPLACE(place, expected, value) __sync_bool_compare_and_swap(&(place), expected, value)

static u64 granule_of(u64 address) { return address % SPAN / GRANULE; }

static u64 granules_in(u64 size) { return (size + GRANULE - 1) / GRANULE; }

static u16 *cell_at(u64 address) { return (u16 *)CELLS_AT + granule_of(address); }

// tag_at returns the place of the member that a union holds. The unions that start in the second
// half of a granule have a shadow of their own, which most programs never touch.
static u8 *tag_at(u64 address) { return (u8 *)TAGS_AT + granule_of(address) + (address & 4 ? GRANULES : 0); }

static u64 mix(u64 x) { return (x ^ x >> 31) * 0x9e3779b97f4a7c15; }

// map_zeros maps memory that costs nothing until it is touched, at an address or, for 0, anywhere.
// It returns null if it cannot.
static void *map_zeros(u64 at, u64 size) {
  void *got = mmap((void *)at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (got == MAP_FAILED)
    return NULL;
  if (at && got != (void *)at) {
    munmap(got, size);
    errno = EEXIST;
    return NULL;
  }
  madvise(got, size, MADV_DONTDUMP);
  madvise(got, size, MADV_NOHUGEPAGE);
  return got;
}

// first_bytes returns the first few bytes of a shadow, at most eight, as one number.
static inline u64 first_bytes(const void *start, u64 count) {
  u64 word;
  memcpy(&word, start, sizeof word);
  return count < sizeof word ? word & (((u64)1 << 8 * count) - 1) : word;
}

// zero_used writes only where something is set, so that a page that was never used stays free.
static inline void zero_used(u8 *bytes, u64 size) {
  u64 done = 0;
  for (; done + sizeof(u64) <= size; done += sizeof(u64))
    if (first_bytes(bytes + done, sizeof(u64)))
      memset(bytes + done, 0, sizeof(u64));
  // The bytes behind the last are a neighbour's, which another thread may be writing.
  u64 left = size - done;
  if (!first_bytes(bytes + done, left))
    return;
  bytes[done] = 0;
  if (left >= 2) {
    memset(bytes + size - 2, 0, 2);
    memset(bytes + done, 0, 2);
  }
  if (left >= 4) {
    memset(bytes + size - 4, 0, 4);
    memset(bytes + done, 0, 4);
  }
}

#define LARGEST_PAGE ((u64)1 << 16)

// release_pages zeroes a large part of a shadow, most of which goes back to the kernel untouched.
SLOW void release_pages(void *start, u64 size) {
  const u64 page = LARGEST_PAGE;
  u64 from = (u64)start;
  u64 first = (from + page - 1) & -page;
  u64 last = (from + size) & -page;
  int saved = errno;
  if (madvise((void *)first, last - first, MADV_DONTNEED))
    zero_used((u8 *)first, last - first);
  errno = saved;
  zero_used((u8 *)from, first - from);
  zero_used((u8 *)last, from + size - last);
}

// wipe zeroes part of a shadow.
static inline void wipe(void *start, u64 size) {
  if (size < 2 * LARGEST_PAGE)
    zero_used((u8 *)start, size);
  else
    release_pages(start, size);
}

// trackable rejects a failed allocation, and a size that no object can have.
static int trackable(u64 address, u64 size) {
  return address && address != (u64)MAP_FAILED && size && size < SPAN - address % SPAN;
}

// forget_members makes the member unknown in each union that starts in a granule of a range.
static inline void forget_members(u64 address, u64 size) {
  u64 first = address & -GRANULE;
  u64 count = granules_in(address + size - first);
  wipe(tag_at(first), count);
  if (shared->small_unions)
    wipe(tag_at(first + 4), count);
}
