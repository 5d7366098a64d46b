// Variadic arguments. The caller says what it passes, and va_start gives that type to the slot in
// which each argument arrives. So va_arg is checked like any cast, wherever the va_list has gone.

struct arguments {
  u64 callee;
  const struct module *module; // null if the caller has not said
  u64 first; // the origins of the arguments, with one of NO_ARGUMENT or OTHER_ARGUMENT behind them
};
PER_THREAD struct arguments passed;

// An area is consecutive slots for one kind of argument.
struct area {
  u64 next;
  u64 end;
  u64 slot_size;
};

// A variadic function keeps this in its frame.
struct variadic_frame {
  struct arguments arguments;
  struct extent typed[3]; // what va_start has given types
};

// __dsa_passing comes just before a call of a variadic function.
HOOK void __dsa_passing(u64 callee, u64 module, u64 first) {
  struct arguments a = {callee, (const struct module *)module, first};
  passed = a;
}

// __dsa_receiving comes first in a variadic function. Its caller may be one that is not tracked.
HOOK void __dsa_receiving(u64 frame, u64 function) {
  struct variadic_frame *f = (struct variadic_frame *)frame;
  memset(f, 0, sizeof *f);
  if (passed.callee == function)
    f->arguments = passed;
  passed.callee = 0;
}

// find_areas reads a fresh va_list, as the System V ABI for x86-64 and AAPCS64 define it.
static void find_areas(u64 list, struct area *integers, struct area *floats, struct area *memory) {
#if defined(__x86_64__)
  const struct {
    u32 gp_offset, fp_offset;
    u64 overflow_arg_area, reg_save_area;
  } *v = (__typeof__(v))list;
  struct area i = {v->reg_save_area + v->gp_offset, v->reg_save_area + 48, 8};
  struct area f = {v->reg_save_area + v->fp_offset, v->reg_save_area + 176, 16};
  struct area m = {v->overflow_arg_area, UINT64_MAX, 8};
#else
  const struct {
    u64 stack, gr_top, vr_top;
    int32_t gr_offs, vr_offs;
  } *v = (__typeof__(v))list;
  struct area i = {v->gr_top + v->gr_offs, v->gr_top, 8};
  struct area f = {v->vr_top + v->vr_offs, v->vr_top, 16};
  struct area m = {v->stack, UINT64_MAX, 8};
#endif
  *integers = i;
  *floats = f;
  *memory = m;
}

static void type_slot(struct area *a, const struct module *m, u32 origin) {
  u32 type = m->origins[origin].type;
  enrol(a->next, GRANULE, type ? layout_for(m, origin, type, GRANULE, 0) : NULL);
  a->next += a->slot_size;
}

// __dsa_va_start comes after va_start.
HOOK void __dsa_va_start(u64 frame, u64 list) {
  struct variadic_frame *f = (struct variadic_frame *)frame;
  const struct module *m = f->arguments.module;
  if (!m || !m->started)
    return;
  struct area areas[3];
  struct area *integers = &areas[0];
  struct area *floats = &areas[1];
  struct area *memory = &areas[2];
  find_areas(list, integers, floats, memory);
  for (int i = 0; i < 3; i++)
    f->typed[i].start = areas[i].next;

  u32 origin = f->arguments.first;
  for (;; origin++) {
    u32 kind = m->origins[origin].kind;
    if (kind != INTEGER_ARGUMENT && kind != FLOAT_ARGUMENT)
      break;
    struct area *registers = kind == INTEGER_ARGUMENT ? integers : floats;
    type_slot(registers->next < registers->end ? registers : memory, m, origin);
  }
  // A reader that takes a double for an int meets the first slot that was not filled.
  for (int i = 0; i < 2; i++)
    if (m->origins[origin].kind == NO_ARGUMENT && areas[i].next < areas[i].end)
      type_slot(&areas[i], m, origin);

  for (int i = 0; i < 3; i++) {
    f->typed[i].size = areas[i].next - f->typed[i].start;
    if (f->typed[i].size)
      note_stack(f->typed[i].start, f->typed[i].size);
  }
}

// __dsa_received comes last in a variadic function.
HOOK void __dsa_received(u64 frame) {
  const struct variadic_frame *f = (const struct variadic_frame *)frame;
  for (int i = 0; i < 3; i++)
    forget_types(f->typed[i].start, f->typed[i].size);
}
