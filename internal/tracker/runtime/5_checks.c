// What the instrumented code does not do inline. An access comes as "where": its number in the low
// half, and in the high half the offset in it of the eight bytes or fewer that are meant.

static struct event event_at(u8 kind, u64 where, const struct object *o, u64 address) {
  struct event e = new_event(kind);
  e.at = (u32)where, e.within = where >> 32;
  e.site = o->site, e.wrapper = o->wrapper, e.offset = offset_in(o, address);
  return e;
}

static u8 byte_of(u64 word, u64 i) { return word >> 8 * i; }

static u64 next_byte(u64 where, u64 i) { return where + (i << 32); }

// new_conflict records a conflict, unless the byte is not in a registered object. Then its tag is
// left over from an earlier one, since stores to memory that was proved safe are not tracked.
static __attribute__((noinline, preserve_most)) void new_conflict(u64 key, u64 address, u64 where) {
  struct object *o = find(address);
  if (!o) {
    for (u64 i = 0; i < 8 && !starting_at(address + i); i++)
      forget(address + i, 1);
    return;
  }
  struct event e = event_at(CONFLICT, where, o, address);
  e.tag = *tags(address), e.other = *writers(address);
  remember(key);
  record(&e);
}

// __dsa_mismatch is the slow path of a load: some tag may have a bit of the mask. A program that
// puns on purpose comes here often, so a conflict that is known costs one look-up.
HOOK __attribute__((preserve_most)) void __dsa_mismatch(u64 address, u64 mask, u64 where) {
  u64 found;
  memcpy(&found, tags(address), sizeof found);
  if (!(found & mask))
    return;
  u64 i = __builtin_ctzll(found & mask) / 8;
  u64 key = where << 32 | (u64)*writers(address + i) << 16 | (u64)byte_of(found, i) << 8 | CONFLICT;
  if (!seen(key))
    new_conflict(key, address + i, next_byte(where, i));
}

// __dsa_copy gives a range the types of another.
HOOK void __dsa_copy(u64 to, u64 from, u64 size, u64 writer) {
  memmove(tags(to), tags(from), size);
  sign(to, size, writer);
}

// __dsa_assign gives a range static types: those in a pattern of tags, repeated.
HOOK void __dsa_assign(u64 to, u64 size, u64 pattern, u64 period, u64 writer) {
  for (u64 done = 0; done < size; done += period)
    memcpy(tags(to) + done, (const void *)pattern, least(period, size - done));
  sign(to, size, writer);
}

// __dsa_forget is for a range that gets a value with no type.
HOOK void __dsa_forget(u64 address, u64 size) { forget(address, size); }

// __dsa_forget_within is for a range that a library may fill. Its size is only an upper limit.
HOOK void __dsa_forget_within(u64 address, u64 size) {
  const struct object *o = address ? containing(address) : NULL;
  if (o)
    forget(address, least(size, o->size - offset_in(o, address)));
}
