// What happens when the inline part of a check finds no answer.

// An attempt is one run of a check.
struct attempt {
  const struct module *module;
  u32 index;
  const struct check *check;
  const struct claim *claim;
  u64 address;
  struct place place;
  u64 return_address;
};

// answer_for returns where a claim's answer about an address is kept, or null if it has none.
static inline u8 *answer_for(const struct module *m, const struct claim *c, u64 address, u16 cell) {
  u64 within = address % GRANULE;
  if (!c->row || within & (c->step - 1))
    return NULL;
  return m->answers + (c->row + (within >> __builtin_ctz(c->step))) * CELLS + cell;
}

// answer saves the next check of this claim on this cell the work.
static void answer(const struct attempt *a, u8 value) {
  u8 *kept = answer_for(a->module, a->claim, a->address, a->place.cell);
  if (kept && a->place.cell != EMPTY)
    *kept = value;
}

static u32 settled_key(u64 address, u16 cell) { return (cell + 1) * GRANULE + address % GRANULE; }

// settle is like answer, for a result that holds only for this one check.
static void settle(const struct attempt *a) { a->module->settled[a->index] = settled_key(a->address, a->place.cell); }

static u32 verdict_at(const struct attempt *a, u64 address, u32 claim) {
  struct place p = place_at(address);
  if (!p.layout || !p.layout->type)
    return UNTYPED;
  return judge(p.layout->module, p.layout->type, p.offset, a->module, claim).verdict;
}

static void blame_origin(struct fault *f, const struct layout *l) {
  static const char *const notes[] = {
      "the object is declared here",  "the object is allocated here", "the object is allocated here",
      "the function is defined here", "the argument is passed here",  "the argument is passed here",
      "the argument is passed here",  "the function is called here",
  };
  const struct module *owner = l->module;
  if (owner == f->module)
    f->finding.type = l->type;
  if (l->flags & ANONYMOUS)
    return;
  if (l->flags & CLAIMED) {
    f->origin = owner->text + owner->checks[l->origin].place;
    f->origin_note = "the object gets its type here";
  } else {
    f->origin = owner->text + owner->origins[l->origin].where;
    f->origin_note = notes[owner->origins[l->origin].kind];
  }
  if (owner == f->module) {
    f->finding.source = l->flags & CLAIMED ? FROM_CHECK : FROM_ORIGIN;
    f->finding.origin = l->origin;
  }
}

static struct fault fault_of(const struct attempt *a) {
  const struct layout *l = a->place.layout;
  struct fault f = new_fault(a->module, a->index, a->return_address);
  f.wanted = a->module->text + a->claim->name;
  f.found = l->module->text + type_of(l)->name;
  f.finding.offset = a->place.offset;
  blame_origin(&f, l);
  return f;
}

// check_size is for a block that is smaller than its type. That is fine for as long as the program
// keeps to the members that it has made room for.
static void check_size(const struct attempt *a) {
  u64 size = a->place.layout->size;
  if (a->place.offset + a->check->extent > size) {
    struct fault f = fault_of(a);
    f.finding.rule = SHORT_ALLOCATION;
    f.finding.size = size;
    f.wanted = f.found;
    report(&f);
  }
  settle(a);
}

static int is_short(const struct layout *l) { return l->size < type_of(l)->size; }

// give_type makes the claimed type that of a block of some size.
static void give_type(struct attempt *a, u64 size, u32 flags) {
  enrol(a->address, size, layout_for(a->module, a->index, a->claim->type, size, flags | CLAIMED));
  a->place = place_at(a->address);
  if (a->place.layout && is_short(a->place.layout))
    check_size(a);
}

// place_object follows a constructor that runs on memory of another type, or of none.
static void place_object(struct attempt *a) {
  if (a->claim->type && may_place(a->address))
    give_type(a, a->claim->size, LOOSE | NESTED);
}

static void pass_untyped(struct attempt *a) {
  if (a->check->use == CONSTRUCT) {
    place_object(a);
    return;
  }
  count_untyped(a->module);
  // A stack address stays empty, which says that no registered variable holds it.
  if (a->place.cell == EMPTY && !on_this_stack(a->address) && REPLACE(*cell_at(a->address), EMPTY, UNKNOWN))
    a->place.cell = UNKNOWN;
  answer(a, PASSES_UNTYPED);
}

// claim_fresh follows C: allocated memory gets its type from the first store. A read gives it one
// only if the block has just the size of a struct, since a buffer is read in many ways.
static void claim_fresh(struct attempt *a) {
  u64 size = extent_of(a->address, a->place).size;
  int exact = size == a->claim->size && a->claim->flags & RECORD;
  u32 use = a->check->use;
  if (a->place.offset != 0 || !a->claim->type || use == RECYCLE || (use == READ && !exact))
    count_untyped(a->module);
  else if (use == CONSTRUCT)
    give_type(a, size, exact ? LOOSE : LOOSE | NESTED);
  else
    give_type(a, size, LOOSE);
}

// extend handles "base = malloc(sizeof(struct derived))" and then "(struct derived *)base".
static int extend(struct attempt *a) {
  const struct layout *l = a->place.layout;
  if (a->place.offset != 0 || is_array(l))
    return 0;
  u64 size = extent_of(a->address, a->place).size;
  if (size > type_of(l)->size && a->claim->type) {
    // A pool of such blocks may hand this one out again as another of the derived structs.
    give_type(a, size, (l->flags & NESTED) | LOOSE);
    return 1;
  }
  if (!(l->flags & NESTED))
    return 0;
  count_untyped(a->module);
  answer(a, PASSES_UNTYPED);
  return 1;
}

// is_single_variable reports whether an object was declared, and not as an array.
static int is_single_variable(const struct layout *l) {
  if (l->flags & (CLAIMED | ANONYMOUS))
    return 0;
  u32 kind = l->module->origins[l->origin].kind;
  return kind != ALLOCATED && kind != CARVED && !is_array(l);
}

// reuse handles memory that the program puts to another use: by a constructor, by linking it into
// a free list, or by writing to a block whose type was never firm.
static int reuse(struct attempt *a) {
  const struct layout *l = a->place.layout;
  u32 use = a->check->use;
  int linked = use == RECYCLE || (a->claim->flags & LINK && !is_single_variable(l));
  // An array of words that holds structs is an arena, declared so for its alignment.
  int arena = type_of(l)->flags & INTEGERS && a->claim->flags & RECORD;
  if (a->check->rule != BAD_CAST || use == READ || !(use == CONSTRUCT || linked || arena || l->flags & LOOSE))
    return 0;

  struct extent old = extent_of(a->address, a->place);
  make_unknown(old.start, old.size);
  if (use == CONSTRUCT)
    place_object(a);
  else if (!linked && !arena && a->claim->type && old.start == a->address && old.size >= a->claim->size)
    give_type(a, old.size, LOOSE | NESTED);
  return 1;
}

// ends_array reports whether the address is the end of an array of the claimed type. A pointer may
// rest there, whatever comes next.
static int ends_array(const struct attempt *a) {
  u64 last = a->address - a->claim->size;
  if (a->check->use != KEEP || verdict_at(a, last, a->check->claim) != FITS)
    return 0;
  return is_array(place_at(last).layout) || verdict_at(a, last - a->claim->size, a->check->claim) == FITS;
}

// touches_only_member reports whether the access stays in a member that really is there. That is how
// a tag is read before a downcast is trusted, and how a list's head is read as if it were an entry.
static int touches_only_member(const struct attempt *a) {
  const struct check *c = a->check;
  return c->member_claim && verdict_at(a, a->address + c->member_offset, c->member_claim) == FITS;
}

// is_open_end reports whether a place lies in the array that a struct ends in. Other things are often
// put behind its last element.
static int is_open_end(struct place p) {
  const struct type *t = type_of(p.layout);
  const struct part *last = &p.layout->module->parts[t->first_part + t->part_count - 1];
  return t->flags & FLEXIBLE && last->offset > 0 && p.offset >= last->offset;
}

// is_behind_claim reports whether a place shares a granule with the value that a first write put at the
// start of its block, but lies behind it. It may well be the next element.
static int is_behind_claim(struct place p) {
  return p.layout->flags & CLAIMED && !is_array(p.layout) && (u64)p.offset >= type_of(p.layout)->size;
}

// excuse reports whether a claim that does not fit is still no fault.
static int excuse(struct attempt *a, struct exception e) {
  if (e.verdict == EXTENDS && extend(a))
    return 1;
  // A large object is not known to be nested, since its cells are not written.
  int may_be_held = e.verdict == HOLDS && (a->place.layout->flags & NESTED || a->claim->size >= LARGE);
  int is_buffer = a->place.layout->flags & COPIED && !(a->claim->flags & RECORD);
  if (is_buffer && reuse(a))
    return 1;
  if (may_be_held || is_buffer || is_open_end(a->place) || is_behind_claim(a->place)) {
    pass_untyped(a);
    return 1;
  }
  if (a->check->extent && a->check->extent <= e.common) {
    settle(a);
    return 1;
  }
  return touches_only_member(a) || ends_array(a) || reuse(a);
}

// travels_alike reports whether va_arg takes an address for a number of its size, or the reverse.
static int travels_alike(const struct attempt *a) {
  const struct layout *l = a->place.layout;
  int is_argument = !(l->flags & CLAIMED) && l->module->origins[l->origin].kind == INTEGER_ARGUMENT;
  return is_argument && type_of(l)->size == a->claim->size;
}

static void decide(struct attempt *a) {
  const struct layout *l = a->place.layout;
  if (a->place.cell == NOWHERE) {
    answer(a, PASSES);
    return;
  }
  if (!l) {
    pass_untyped(a);
    return;
  }
  if (!l->type) {
    claim_fresh(a);
    return;
  }
  struct exception e = judge(l->module, l->type, a->place.offset, a->module, a->check->claim);
  if (e.verdict == WRONG && travels_alike(a))
    e.verdict = ALIASES;
  if (e.verdict == UNTYPED) {
    pass_untyped(a);
  } else if (e.verdict == FITS && is_short(l)) {
    check_size(a);
  } else if (e.verdict == FITS) {
    answer(a, PASSES);
  } else if (e.verdict == ALIASES && a->check->use == CONSTRUCT) {
    reuse(a);
  } else if (e.verdict == ALIASES || !excuse(a, e)) {
    struct fault f = fault_of(a);
    f.finding.aliases = e.verdict == ALIASES;
    report(&f);
    settle(a);
  }
}

static RARE void attempt_check(u64 address, const struct module *m, u32 index, u64 return_address) {
  if (thread_state == NOT_BEGUN)
    begin_thread();
  const struct check *c = &m->checks[index];
  struct attempt a = {m, index, c, &m->claims[c->claim], address, place_at(address), return_address};
  const u8 *known = answer_for(m, a.claim, address, a.place.cell);
  if (!known || *known != PASSES)
    decide(&a);
}

// __dsa_check is the slow path of a check. A program may come here often, with memory of unknown
// type or with a fault that has been reported, so those two cases are quick.
HOOK RARE void __dsa_check(u64 address, u64 module, u64 index) {
  const struct module *m = (const struct module *)module;
  const struct check *c = &m->checks[index];
  u16 cell = *cell_at(address);
  if (!m->started || m->settled[index] == settled_key(address, cell))
    return;
  u8 *known = answer_for(m, &m->claims[c->claim], address, cell);
  if (!known || *known != PASSES_UNTYPED || c->use == CONSTRUCT)
    attempt_check(address, m, index, (u64)__builtin_return_address(0));
  else if (!count_untyped(m))
    *known = PASSES;
}

// __dsa_wrong is for a guard that is known to be wrong, with a verdict, unless that is FITS.
HOOK void __dsa_wrong(u64 module, u64 index, u64 verdict) {
  const struct module *m = (const struct module *)module;
  if (verdict == FITS || !m->started || m->settled[index])
    return;
  m->settled[index] = 1;
  struct fault f = new_fault(m, index, (u64)__builtin_return_address(0));
  f.finding.aliases = verdict == ALIASES;
  report(&f);
}
