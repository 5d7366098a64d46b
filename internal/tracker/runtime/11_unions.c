// Unions that are used as variants. Each has a tag in a shadow: a number for the member that was
// last written, and for where. Tag 0 says that the member is unknown, and every read passes.

// assign_tags gives the writers of a module their tags. When all are taken, a writer gets 0.
static void assign_tags(struct module *m) {
  if (m->writers_count)
    shared->has_tags = 1;
  if (m->flags & SMALL_UNIONS)
    shared->small_unions = 1;
  for (u64 i = 0; i < m->writers_count; i++) {
    u32 tag = ADD(shared->tag_count, 1) + 1;
    if (tag >= TAGS)
      break;
    shared->tags[tag].module = m;
    shared->tags[tag].writer = &m->writers[i];
    m->tags[1 + i] = tag;
  }
  for (u64 i = 0; i < m->initial_members_count; i++) {
    const struct initial_member *member = &m->initial_members[i];
    *tag_at(member->address + member->offset) = m->tags[1 + member->writer];
  }
}

static int is_exported(u64 function_key) {
  for (const struct module *m = LOAD(shared->modules); m; m = m->next)
    if (find_key(m->exports, m->exports_count, function_key))
      return 1;
  return 0;
}

// has_unseen_code reports whether the process has code that may write a union and not its tag.
static int has_unseen_code(void) {
  int has_main = 0;
  for (const struct module *m = LOAD(shared->modules); m; m = m->next) {
    has_main |= m->flags & HAS_MAIN;
    for (u64 i = 0; i < m->imports_count; i++)
      if (!is_exported(m->imports[i]))
        return 1;
  }
  return !has_main;
}

// __dsa_check_member is the slow path of a read from a union.
HOOK RARE void __dsa_check_member(u64 address, u64 module, u64 index) {
  const struct module *m = (const struct module *)module;
  u32 reader_index = m->checks[index].claim;
  const struct reader *r = &m->readers[reader_index];
  u8 tag = *tag_at(address);
  if (!m->started || (tag && m->settled[index] == tag))
    return;

  const struct writer *w = shared->tags[tag].writer;
  // A union loses its tag when it travels in registers. What the analysis is certain of then stands.
  if (!w && m->checks[index].message) {
    struct fault f = new_fault(m, index, (u64)__builtin_return_address(0));
    report(&f);
    return;
  }
  if (!w || w->union_key != r->union_key || w->members & r->accepts) {
    m->member_answers[reader_index * TAGS + tag] = PASSES;
    return;
  }
  m->settled[index] = tag;
  if (r->exposed && has_unseen_code()) {
    count_untyped(m);
    return;
  }

  const struct module *owner = shared->tags[tag].module;
  struct fault f = new_fault(m, index, (u64)__builtin_return_address(0));
  f.wanted = m->text + r->name;
  f.found = owner->text + w->name;
  f.origin = owner->text + w->where;
  f.origin_note = w->places == 1 ? "that member is written here" : "that member is written here, among other places";
  if (owner == m) {
    f.finding.source = FROM_WRITER;
    f.finding.origin = w - m->writers;
  }
  report(&f);
}

// has_no_tags is a quick test for a short range, most of which are text. It may look past the end.
static inline int has_no_tags(u64 address, u64 size) {
  u64 first = address & -GRANULE;
  if (size > 7 * GRANULE)
    return 0;
  return !first_bytes(tag_at(first), 8) && (!shared->small_unions || !first_bytes(tag_at(first + 4), 8));
}

SLOW void clear_tags(u64 address, u64 size) {
  if (shared->has_tags && trackable(address, size))
    forget_members(address, size);
}

// __dsa_forget_members is for bytes that are overwritten other than through a member.
HOOK void __dsa_forget_members(u64 address, u64 size) {
  if (!has_no_tags(address, size))
    clear_tags(address, size);
}

// move_tags is memmove, but leaves a page of the shadow untouched if no tag comes or goes there.
static inline void move_tags(u8 *to, const u8 *from, u64 count) {
  int differ = count <= sizeof(u64) ? first_bytes(to, count) != first_bytes(from, count) : memcmp(to, from, count);
  if (differ)
    memmove(to, from, count);
}

SLOW void copy_tags(u64 to, u64 from, u64 size) {
  if (!shared->has_tags || !trackable(to, size) || !trackable(from, size))
    return;
  u64 step = shared->small_unions ? 4 : GRANULE;
  int swaps_shadows = (to - from) % GRANULE != 0;
  int overlaps = to - from < size || from - to < size;
  if (to % step || from % step || size < 4 || (swaps_shadows && overlaps)) {
    forget_members(to, size);
    return;
  }
  for (u64 half = 0; half < GRANULE; half += step)
    move_tags(tag_at(to + half), tag_at(from + half), granules_in(size - half));
}

// __dsa_copy_members gives the unions in a copy the members of the original.
HOOK void __dsa_copy_members(u64 to, u64 from, u64 size) {
  if (!has_no_tags(to, size) || !has_no_tags(from, size))
    copy_tags(to, from, size);
}
