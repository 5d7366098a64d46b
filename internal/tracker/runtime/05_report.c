// Findings: each distinct one is recorded in the trace, and printed unless dsa run reports it.

// A fault is a check that failed.
struct fault {
  const struct module *module;
  struct finding finding;
  const char *wanted; // the name of the claimed type or member
  const char *found;  // and that of what is there; null if the check has a message instead
  const char *origin; // where that came from, or null
  const char *origin_note;
  u64 return_address;
};

static struct fault new_fault(const struct module *m, u32 check, u64 return_address) {
  struct fault f;
  memset(&f, 0, sizeof f);
  f.module = m;
  f.finding.check = check;
  f.finding.rule = m->checks[check].rule;
  f.return_address = return_address;
  return f;
}

static void add_quoted(struct text *t, const char *before, const char *name) {
  add(t, before);
  add(t, "'");
  add(t, name);
  add(t, "'");
}

static void describe(struct text *t, const struct fault *f) {
  const struct check *c = &f->module->checks[f->finding.check];
  if (!f->found) {
    add(t, f->module->text + c->message);
    return;
  }
  switch (f->finding.rule) {
  case INACTIVE_MEMBER:
    add_quoted(t, "a union is read through its member ", f->wanted);
    add_quoted(t, ", but holds ", f->found);
    break;
  case BAD_CALL:
    add_quoted(t, "a function of type ", f->found);
    add_quoted(t, " is called as ", f->wanted);
    break;
  case SHORT_ALLOCATION:
    add(t, "an allocation of ");
    add_number(t, f->finding.size, 10);
    add_quoted(t, " bytes is too small for ", f->wanted);
    break;
  default:
    if (f->finding.offset) {
      add(t, "offset ");
      add_number(t, f->finding.offset, 10);
      add(t, " of ");
    }
    if (*f->found)
      add_quoted(t, "", f->found);
    else
      add(t, "an argument that was not passed");
    add_quoted(t, " is used as ", f->wanted);
  }
}

static void add_note(struct text *t, const char *place, const char *note) {
  add(t, place);
  add(t, ": note: ");
  add(t, note);
  add(t, "\n");
}

static void print_fault(const struct fault *f, const struct stack *s) {
  static const char *const rules[] = {"bad-cast", "inactive-member", "bad-call", "bad-argument", "short-allocation"};
  const struct check *c = &f->module->checks[f->finding.check];
  struct text t = {0, ""};
  add(&t, f->module->text + c->where);
  describe(&t, f);
  add(&t, " [");
  add(&t, rules[f->finding.rule]);
  add(&t, "]\n");
  if (c->cast)
    add_note(&t, f->module->text + c->cast, "the pointer is cast here");
  if (f->origin)
    add_note(&t, f->origin, f->origin_note);
  say(t.bytes);
  print_stack(s);
}

// report tells findings apart by their line and their two types.
SLOW void report(const struct fault *f) {
  const struct module *m = f->module;
  u64 types = mix((u64)f->wanted) + (u64)f->found + m->checks[f->finding.check].message;
  if (!is_new(mix(mix(mix(types) + m->checks[f->finding.check].line) + (u64)m) + 2 * f->finding.aliases))
    return;

  int saved = errno;
  struct event e = new_event(FINDING, m);
  e.as.finding = f->finding;
  // The finding is safe before the stack is walked, which may crash if the program has damaged it.
  struct event *kept = record_once(e);
  struct stack s;
  take_stack(&s, f->return_address);
  if (kept && !kept->frames[0])
    for (u64 i = 0, count = 0; i < s.count && count < FRAMES; i++)
      if (!*s.frames[i].file)
        kept->frames[count++] = s.frames[i].offset;
  if (!(m->flags & QUIET) && !f->finding.aliases)
    print_fault(f, &s);
  errno = saved;
}
