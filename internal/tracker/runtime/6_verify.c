// What --verify adds: the object that each access reaches, and the function that each call does.

// The module lists its global variables, and under --verify its functions too, without a size.
struct global {
  u64 address, size, site;
};

static const struct global *globals, *globals_end;

static void observe(struct event e) {
  u64 key = (mix(mix((u64)e.at << 32 | e.other) + ((u64)e.site << 32 | e.wrapper)) & -4) | e.kind;
  if (!seen(key)) {
    remember(key);
    record(&e);
  }
}

// find_again tries first the object that an access found last time.
static const struct object *find_again(u64 address, u32 access) {
  static const struct object *recent[1 << 12];
  const struct object **place = recent + access % (sizeof recent / sizeof *recent);
  const struct object *o = __atomic_load_n(place, __ATOMIC_RELAXED);
  if (!o || !o->site || offset_in(o, address) >= o->size)
    __atomic_store_n(place, o = find(address), __ATOMIC_RELAXED);
  return o;
}

// __dsa_verify records which object an access reaches, and whether any of its bytes was last used,
// to read or to write, as another type. An access with no type has no codes.
HOOK void __dsa_verify(u64 address, u64 codes, u64 where) {
  const struct object *o = find_again(address, where);
  if (!o)
    return;
  observe(event_at(TOUCHED, where, o, address));
  for (u64 i = 0; i < 8 && codes >> 8 * i; i++) {
    u64 *use = history + INDEX(address) + i, before = *use, code = byte_of(codes, i);
    if (!code)
      continue;
    *use = (u64)(u32)where << 8 | code;
    if (before && byte_of(before, 0) != code && offset_in(o, address + i) < o->size) {
      struct event e = event_at(CLASH, next_byte(where, i), o, address + i);
      e.other = before >> 8;
      observe(e);
    }
  }
}

// __dsa_called records the function that an indirect call reaches, if it is in the module.
HOOK void __dsa_called(u64 address, u64 call) {
  u64 key = mix(mix(address) + call) & -4;
  if (seen(key))
    return;
  remember(key);
  for (const struct global *g = globals; g < globals_end; g++)
    if (g->address == address && !g->size) {
      struct event e = new_event(TOUCHED);
      e.at = call, e.site = g->site;
      record(&e);
    }
}
