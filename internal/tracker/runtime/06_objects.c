// How objects are written into the shadow, and found again.

#pragma clang optimize on

static const struct type *type_of(const struct layout *l) { return &l->module->types[l->type]; }

static int is_array(const struct layout *l) { return l->size == UINT64_MAX; }

// period returns after how many bytes the granules of an array repeat.
static u64 period(u64 stride) {
  u64 bytes = stride;
  while (bytes % GRANULE)
    bytes += stride;
  return bytes;
}

// fold returns the lowest offset in a type whose granule looks like the given one. So a long array
// inside a struct needs no more cells than a short one.
static u64 fold(const struct module *m, u32 type, u64 offset) {
  const struct type *t = &m->types[type];
  const struct part *parts = m->parts + t->first_part;
  if (t->stride) {
    // The first element is unlike the rest, since the struct around the array may start with it.
    u64 bytes = period(t->stride);
    if (offset >= 2 * bytes)
      offset = bytes + offset % bytes;
    u64 within = offset % t->stride;
    if (parts->type && within + GRANULE <= t->stride)
      return offset - within + fold(m, parts->type, within);
    return offset;
  }
  for (u32 i = 0; i < t->part_count && !(t->flags & OVERLAPS); i++) {
    const struct part *p = &parts[i];
    if (p->type && p->offset <= offset && offset + GRANULE <= p->offset + p->size)
      return p->offset + fold(m, p->type, offset - p->offset);
  }
  return offset;
}

static u16 out_of_cells(const struct module *m) {
  give_up(m, "dsa: error: the program has more types than can be tracked, so findings may be lost\n");
  return UNKNOWN;
}

// intern_cell returns the cell for a granule of a layout. Threads that race may waste one.
static u16 intern_cell(struct layout *l, i64 offset) {
  for (u64 slot = mix(mix((u64)l) + offset) >> 40;; slot++) {
    u32 cell = LOAD(shared->cell_slots[slot % SLOTS]);
    if (!cell) {
      if (LOAD(shared->cell_count) >= CELLS)
        return out_of_cells(l->module);
      cell = ADD(shared->cell_count, 1);
      if (cell >= CELLS)
        return out_of_cells(l->module);
      shared->cells[cell].layout = l;
      shared->cells[cell].offset = offset;
      REPLACE(shared->cell_slots[slot % SLOTS], 0, cell);
      return cell;
    }
    if (shared->cells[cell].layout == l && shared->cells[cell].offset == offset)
      return cell;
  }
}

static u16 cell_for(struct layout *l, u64 offset) {
  if (offset >= l->size)
    return TAIL;
  if (!l->type)
    return intern_cell(l, offset);
  if (type_of(l)->stride)
    offset %= period(type_of(l)->stride);
  return intern_cell(l, fold(l->module, l->type, offset));
}

// intern_layout returns null if there is no room for another.
SLOW struct layout *intern_layout(const struct module *m, u32 origin, u32 type, u64 size, u32 flags) {
  if (flags & LOOSE)
    shared->has_loose = 1;
  if (LOAD(shared->cell_count) > CELLS / 4 * 3) {
    origin = 0;
    flags |= ANONYMOUS;
  }
  u64 hash = mix(mix(mix((u64)m + flags) + ((u64)origin << 32 | type)) + size);
  for (u64 slot = hash >> 40;; slot++) {
    u32 index = LOAD(shared->layout_slots[slot % SLOTS]);
    if (!index) {
      index = LOAD(shared->layout_count) < LAYOUTS ? ADD(shared->layout_count, 1) : (u32)LAYOUTS;
      if (index >= LAYOUTS) {
        out_of_cells(m);
        return NULL;
      }
      struct layout fresh = {m, origin, type, size, flags, 0, 0, {0}};
      shared->layouts[index] = fresh;
      REPLACE(shared->layout_slots[slot % SLOTS], 0, index);
      return &shared->layouts[index];
    }
    struct layout *l = &shared->layouts[index];
    if (l->module == m && l->origin == origin && l->type == type && l->size == size && l->flags == flags)
      return l;
  }
}

// described_size returns the size of a layout. Objects that differ only in their tails share one.
static inline u64 described_size(const struct module *m, u32 type, u64 size) {
  const struct type *t = &m->types[type];
  if (t->stride)
    return UINT64_MAX;
  return least(size, type ? granules_in(t->size) * GRANULE : (u64)GRANULE);
}

// layout_for returns the layout of an object of some size. An origin mostly makes the same again.
static inline struct layout *layout_for(const struct module *m, u32 origin, u32 type, u64 size, u32 flags) {
  u64 described = described_size(m, type, size);
  struct layout **recent = &m->recent_layouts[flags & CLAIMED ? m->origins_count + origin : origin];
  struct layout *l = LOAD(*recent);
  if (l && l->size == described && l->type == type && (l->flags & ~ANONYMOUS) == flags)
    return l;
  l = intern_layout(m, origin, type, described, flags);
  STORE(*recent, l);
  return l;
}

// A range is a large object. Registering one costs the same whatever its size: it is entered at the
// level whose pages are just smaller than it, once for each page that starts in it. Its cells are
// written only when a check meets them.
struct range {
  u64 start;
  u64 size;
  struct layout *layout; // null if its type is unknown
  u64 age;               // of ranges that overlap, the latest counts
};
enum { LEVELS = 12 };

static u64 page_size(int level) { return (u64)LARGE << 3 * level; }

// range_at returns the entry for the page that holds an address.
static struct range *range_at(int level, u64 address) {
  u64 pages = SPAN / page_size(level);
  // The levels lie one behind the other, the smallest table first, with room to spare between them.
  return (struct range *)RANGES_AT + pages + address % SPAN / page_size(level);
}

static void add_range(u64 address, u64 size, struct layout *l) {
  int level = 0;
  while (level + 1 < LEVELS && page_size(level + 1) <= size)
    level++;
  if (!(shared->range_levels >> level & 1))
    __atomic_fetch_or(&shared->range_levels, 1u << level, __ATOMIC_RELAXED);
  if (l && !l->has_ranges)
    l->has_ranges = 1;
  if (l && l->flags & LOOSE)
    __atomic_fetch_or(&shared->loose_levels, 1u << level, __ATOMIC_RELAXED);
  struct range r = {address, size, l, ADD(shared->range_count, 1) + 1};
  u64 page = page_size(level);
  for (u64 start = (address + page - 1) & -page; start < address + size; start += page)
    *range_at(level, start) = r;
}

// range_among returns a range of size 0 if no large object at some levels holds the address.
static inline struct range range_among(u32 levels, u64 address) {
  struct range found = {0, 0, NULL, 0};
  for (; levels; levels &= levels - 1) {
    // An object that starts within a page is entered for the next.
    const struct range *r = range_at(__builtin_ctz(levels), address);
    for (int i = 0; i < 2; i++)
      if (address - r[i].start < r[i].size && r[i].age > found.age)
        found = r[i];
  }
  return found;
}

static struct range find_range(u64 address) { return range_among(shared->range_levels, address); }

SLOW void forget_ranges(u64 address, u64 size) {
  for (int level = 0; level < LEVELS && page_size(level) <= size; level++) {
    if (!(shared->range_levels >> level & 1))
      continue;
    struct range *first = range_at(level, address - 1) + 1;
    struct range *end = range_at(level, address + size - 1) + 1;
    if (first < end)
      wipe(first, (end - first) * sizeof *first);
  }
}

// forget_types ends the objects in some memory, which starts at a granule.
static inline void forget_types(u64 address, u64 size) {
  if (size < LARGE) {
    zero_used((u8 *)cell_at(address), granules_in(size) * sizeof(u16));
    return;
  }
  wipe(cell_at(address), granules_in(size) * sizeof(u16));
  forget_ranges(address, size);
}

// forget is for memory that is given back. Whoever gets it next may be a library that is not tracked.
static inline void forget(u64 address, u64 size) {
  forget_types(address, size);
  if (shared->has_tags)
    forget_members(address, size);
}

// make_unknown takes the types off every granule that some memory touches.
SLOW void make_unknown(u64 address, u64 size) {
  size += address % GRANULE;
  address -= address % GRANULE;
  if (size >= LARGE) {
    forget_types(address, size);
    add_range(address, size, NULL);
    return;
  }
  for (u64 i = 0; i < granules_in(size); i++)
    cell_at(address)[i] = UNKNOWN;
}

SLOW void fill_cells(struct layout *l, u32 count) {
  for (u32 i = LOAD(l->filled); i < count; i++)
    l->cells[i] = cell_for(l, i * GRANULE);
  STORE(l->filled, count);
}

// copy_cells is memcpy for the few cells of a small object, without the cost of a call.
static inline void copy_cells(u16 *to, const u16 *from, u64 count) {
  if (count >= 4) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (u64 i = 0; i + 4 < count; i += 4)
      memcpy(to + i, from + i, 4 * sizeof *to);
    memcpy(to + count - 4, from + count - 4, 4 * sizeof *to);
    return;
  }
  to[0] = from[0];
  to[count / 2] = from[count / 2];
  to[count - 1] = from[count - 1];
}

SLOW void enrol_large(u64 address, u64 size, struct layout *l) {
  forget_types(address, size);
  add_range(address, size, l);
}

// enrol_inline starts the life of an object. One that shares its first granule gets no type.
static inline __attribute__((always_inline)) void enrol_inline(u64 address, u64 size, struct layout *l) {
  if (!l || address % GRANULE) {
    make_unknown(address, size);
    return;
  }
  if (size >= LARGE) {
    enrol_large(address, size, l);
    return;
  }
  u32 count = granules_in(size);
  if (LOAD(l->filled) < count)
    fill_cells(l, count);
  u16 *cells = cell_at(address);
  copy_cells(cells, l->cells, count);
  if (l->cells[count - 1] == TAIL)
    cells[count - 1] = TAIL + -size % GRANULE;
}

SLOW void enrol(u64 address, u64 size, struct layout *l) { enrol_inline(address, size, l); }

// resolve returns the cell of an address, and writes it if it lies in a large object. It is EMPTY
// only if no object is known there.
static u16 resolve(u64 address) {
  u16 *cell = cell_at(address);
  if (*cell != EMPTY)
    return *cell;
  struct range r = find_range(address);
  if (!r.size)
    return EMPTY;
  u16 found = r.layout ? cell_for(r.layout, (address & -GRANULE) - r.start) : (u16)UNKNOWN;
  REPLACE(*cell, EMPTY, found);
  return found;
}

// A place is what lies at an address.
struct place {
  struct layout *layout; // null if no object is known there
  u64 offset;            // in the object; an array's repeats
  u16 cell;
};

static struct place place_at(u64 address) {
  struct place p = {NULL, 0, resolve(address)};
  if (p.cell >= FIRST_TYPED) {
    const struct cell *c = &shared->cells[p.cell];
    p.offset = c->offset + address % GRANULE;
    if (p.offset < c->layout->size)
      p.layout = c->layout;
  }
  return p;
}

static int is_tail(u16 cell) { return cell >= TAIL && cell < TAIL + GRANULE; }

static int has_layout(u64 address, const struct layout *l) {
  u16 cell = *cell_at(address);
  return cell >= FIRST_TYPED && shared->cells[cell].layout == l;
}

// An extent is the bytes of an object.
struct extent {
  u64 start;
  u64 size;
};

// extent_of returns the object at a place. A small array is not told from its like next to it.
static struct extent extent_of(u64 address, struct place p) {
  struct range r = range_among(p.layout->has_ranges ? shared->range_levels : 0, address);
  struct extent e = {r.start, r.size};
  if (r.layout == p.layout)
    return e;
  e.start = address & -GRANULE;
  if (is_array(p.layout)) {
    while (address - e.start < LARGE && has_layout(e.start - GRANULE, p.layout))
      e.start -= GRANULE;
    for (e.size = GRANULE; e.size < 2 * LARGE && has_layout(e.start + e.size, p.layout);)
      e.size += GRANULE;
    return e;
  }
  while (address - e.start < LARGE && has_layout(e.start, p.layout) && shared->cells[*cell_at(e.start)].offset > 0)
    e.start -= GRANULE;
  e.size = p.layout->size;
  while (e.size % GRANULE == 0 && e.size < LARGE && is_tail(*cell_at(e.start + e.size)))
    e.size += GRANULE - (*cell_at(e.start + e.size) - TAIL);
  return e;
}
