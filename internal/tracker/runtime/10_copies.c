// Copies and fills, which put something else into storage that may have been given a type.

// The bits that four cells without a layout may have.
#define UNTYPED_BITS ((FIRST_TYPED - 1) * (u64)0x0001000100010001)

// next_typed returns the first granule from an address on whose cell has a layout, or else end.
static u64 next_typed(u64 address, u64 end) {
  for (u64 four; address + 4 * GRANULE <= end; address += 4 * GRANULE) {
    memcpy(&four, cell_at(address), sizeof four);
    if (four & ~UNTYPED_BITS)
      break;
  }
  while (address < end && *cell_at(address) < FIRST_TYPED)
    address += GRANULE;
  return least(address, end);
}

// has_typed_cell may look a little past the end. It takes no branch for a cell, and so is quick for
// the common case, in which mere bytes are overwritten.
static inline int has_typed_cell(u64 address, u64 size) {
  typedef u16 eight_cells __attribute__((vector_size(16), aligned(2)));
  const eight_cells *next = (const eight_cells *)cell_at(address);
  eight_cells all = *next++;
  for (const u16 *last = cell_at(address + size - 1); (const u16 *)next <= last; next++)
    all |= *next;
  u64 halves[2];
  memcpy(halves, &all, sizeof halves);
  return ((halves[0] | halves[1]) & ~UNTYPED_BITS) != 0;
}

static inline int is_in_loose_range(u64 address) {
  const struct layout *large = range_among(shared->loose_levels, address).layout;
  return large && large->flags & LOOSE;
}

static inline int may_be_loose(u64 address) {
  u16 cell = *cell_at(address);
  if (cell >= FIRST_TYPED)
    return shared->cells[cell].layout->flags & LOOSE;
  return cell == EMPTY && is_in_loose_range(address);
}

// forget_loose takes the type off each object that is overwritten, if that type is loose.
SLOW void forget_loose(u64 address, u64 size) {
  u64 end = address + size;
  for (u64 at = address; at < end; at = next_typed((at & -GRANULE) + GRANULE, end)) {
    if (!may_be_loose(at))
      continue;
    struct place p = place_at(at);
    // Filling one member of an object leaves it what it is.
    if (p.layout && p.layout->flags & LOOSE && (p.offset == 0 || is_array(p.layout))) {
      struct extent e = extent_of(at, p);
      make_unknown(e.start, e.size);
    }
  }
}

// __dsa_overwritten comes with each fill, and with each copy of mere bytes.
HOOK void __dsa_overwritten(u64 address, u64 size) {
  if (!shared->has_loose || !trackable(address, size))
    return;
  if (has_typed_cell(address, size) || (*cell_at(address) == EMPTY && is_in_loose_range(address)))
    forget_loose(address, size);
}

// __dsa_replaced comes with the copy of one struct over another, which C allows in allocated memory.
HOOK void __dsa_replaced(u64 address, u64 size) {
  if (!trackable(address, size))
    return;
  struct place p = place_at(address);
  if (p.layout && p.layout->type && p.offset == 0 && !is_single_variable(p.layout) && !is_array(p.layout))
    make_unknown(address, extent_of(address, p).size);
  __dsa_overwritten(address, size);
}

// struct_at returns the type of the struct that starts at a place, if a copy of some size is of one or
// more of those. Otherwise it returns 0.
static u32 struct_at(struct place p, u64 size) {
  if (!p.layout || !p.layout->type)
    return 0;
  const struct module *m = p.layout->module;
  u32 type = is_array(p.layout) ? m->parts[type_of(p.layout)->first_part].type : p.layout->type;
  const struct type *t = &m->types[type];
  if (!t->array || p.offset % t->size != 0)
    return 0;
  return size == t->size || (is_array(p.layout) && size % t->size == 0) ? type : 0;
}

// __dsa_copied comes with a copy that may be of a struct. As in C, memory without a type of its own gets
// that of the original. So a generic container knows what it holds.
HOOK void __dsa_copied(u64 to, u64 from, u64 size) {
  if (!trackable(to, size) || !trackable(from, size))
    return;
  // Most copies of text and of packed data show by their place or their size that they are no struct.
  struct place source = {NULL, 0, EMPTY};
  if (from % 4 == 0 && size % 4 == 0 && *cell_at(from) != UNKNOWN)
    source = place_at(from);
  u32 type = struct_at(source, size);
  if (!type) {
    __dsa_overwritten(to, size);
    return;
  }
  const struct layout *original = source.layout;
  const struct module *m = original->module;
  struct place target = place_at(to);
  if (target.layout && target.layout->module == m && struct_at(target, size) == type)
    return;
  __dsa_overwritten(to, size);

  int is_fresh = target.layout && !target.layout->type && target.offset == 0;
  if (is_fresh) {
    u64 block_size = extent_of(to, target).size;
    if (block_size % m->types[type].size == 0)
      size = block_size;
  } else if (target.cell != EMPTY || size != m->types[type].size || on_this_stack(to)) {
    return;
  }
  if (size > m->types[type].size)
    type = m->types[type].array;
  u32 flags = (original->flags & (CLAIMED | ANONYMOUS)) | LOOSE | NESTED | COPIED;
  enrol(to, size, intern_layout(m, original->origin, type, described_size(m, type, size), flags));
}
