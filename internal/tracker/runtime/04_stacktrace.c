// Stack traces. As with the sanitizers, another program turns the addresses into lines.

#pragma clang optimize off // this and the next part seldom run, and the runtime then compiles sooner

// A text is built without the C library's formatting, which is not safe in a signal handler.
struct text {
  u64 length;
  char bytes[2048];
};

// add cuts a string short rather than let it crowd out the rest of a message.
static void add(struct text *t, const char *string) {
  u64 length = least(least(strlen(string), 600), sizeof t->bytes - 1 - t->length);
  memcpy(t->bytes + t->length, string, length);
  t->length += length;
  t->bytes[t->length] = 0;
}

static void add_number(struct text *t, u64 number, u64 base) {
  char digits[24];
  char *first = digits + sizeof digits - 1;
  *first = 0;
  do {
    *--first = "0123456789abcdef"[number % base];
    number /= base;
  } while (number);
  add(t, base == 16 ? "0x" : "");
  add(t, first);
}

enum { DEEPEST = 32 };

struct frame {
  const char *file; // empty for the program itself
  u64 offset;       // of the call
};

struct stack {
  u64 first; // the return address of the innermost frame that is the program's
  u64 count;
  struct frame frames[DEEPEST];
};

static int locate_frame(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct frame *f = (struct frame *)data;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && f->offset - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      f->file = object->dlpi_name;
      f->offset -= object->dlpi_addr;
      return 1;
    }
  }
  return 0;
}

static void add_frame(struct stack *s, u64 return_address) {
  struct frame f = {"", return_address - 1};
  if (dl_iterate_phdr(locate_frame, &f))
    s->frames[s->count++] = f;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data) {
  struct stack *s = (struct stack *)data;
  u64 address = _Unwind_GetIP(context);
  if (s->count > 0 || address == s->first)
    add_frame(s, address);
  return s->count < DEEPEST ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void take_stack(struct stack *s, u64 return_address) {
  s->first = return_address;
  s->count = 0;
  _Unwind_Backtrace(visit_frame, s);
  if (s->count == 0)
    add_frame(s, return_address);
}

// plain_fork runs none of the program's fork handlers. With no signal, the program cannot even see
// the child: wait does not return it.
static long plain_fork(int signal_at_end) { return syscall(SYS_clone, signal_at_end, 0, 0, 0, 0); }

static void wait_for(long child) {
  while (syscall(SYS_wait4, child, NULL, __WALL, NULL) < 0 && errno == EINTR) {
  }
}

// become_symbolizer prints "0x1a: main at file.c:7" for each frame, with more lines for inlining.
static void become_symbolizer(const char *file, const struct frame *frames, u64 count) {
  static char addresses[DEEPEST][24];
  const char *arguments[DEEPEST + 5] = {"", "-apfiC", "-e", file};
  for (u64 i = 0; i < count; i++) {
    struct text address = {0, ""};
    add_number(&address, frames[i].offset, 16);
    arguments[4 + i] = strcpy(addresses[i], address.bytes);
  }
  // Nothing else of the environment is passed on: it may preload code, or name a server of symbols.
  char *no_environment[] = {NULL};
  const char *programs[] = {"llvm-addr2line", "addr2line"};
  for (int i = 0; i < 2; i++) {
    arguments[0] = programs[i];
    execvpe(programs[i], (char *const *)arguments, no_environment);
  }
  _exit(127);
}

static void print_frame(u64 number, const char *description, const char *file, u64 offset) {
  struct text line = {0, ""};
  add(&line, "    #");
  add_number(&line, number, 10);
  add(&line, " ");
  add(&line, description);
  if (file) {
    add(&line, "(");
    add(&line, file);
    add(&line, "+");
    add_number(&line, offset, 16);
    add(&line, ")");
  }
  add(&line, "\n");
  say(line.bytes);
}

// read_line returns 0 at the end of the input.
static int read_line(int input, struct text *line) {
  char byte[2] = "";
  line->length = 0;
  line->bytes[0] = 0;
  while (read(input, byte, 1) == 1) {
    if (byte[0] == '\n')
      return 1;
    add(line, byte);
  }
  return 0;
}

// print_frames prints frames that lie in one file, and returns the number of the next line.
static u64 print_frames(u64 number, const char *file, const struct frame *frames, u64 count) {
  u64 done = 0;
  int ends[2];
  if (pipe(ends) == 0) {
    if (plain_fork(SIGCHLD) == 0) {
      dup2(ends[1], STDOUT_FILENO);
      close(STDERR_FILENO);
      become_symbolizer(file, frames, count);
    }
    close(ends[1]);
    static struct text line;
    while (read_line(ends[0], &line)) {
      const char *separator = line.bytes[0] == '0' ? ": " : ") ";
      char *description = strstr(line.bytes, separator);
      if (line.bytes[0] == '0')
        done++;
      if (!description || done == 0 || done > count)
        continue;
      description += strlen(separator);
      char *no_line = strstr(description, "at ??");
      if (no_line)
        *no_line = 0;
      if (description[0] == '?')
        print_frame(number++, "", file, frames[done - 1].offset);
      else
        print_frame(number++, description, no_line ? file : NULL, frames[done - 1].offset);
      if (!strncmp(description, "main ", strlen("main ")))
        _exit(0); // the rest is the C library's start-up
    }
    close(ends[0]);
  }
  for (; done < count; done++)
    print_frame(number++, "", file, frames[done].offset);
  return number;
}

static void print_stack_in_child(const struct stack *s) {
  static char program[4096];
  // The program may have used up its descriptors. These are the child's own copies.
  for (int file = STDERR_FILENO + 1; file < 16; file++)
    close(file);
  signal(SIGCHLD, SIG_IGN); // the symbolizer's time and memory then do not count as the program's
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    strcpy(program, "program");

  u64 number = 0;
  for (u64 first = 0, end = 0; first < s->count; first = end) {
    const char *file = s->frames[first].file;
    while (end < s->count && s->frames[end].file == file)
      end++;
    number = print_frames(number, *file ? file : program, s->frames + first, end - first);
  }
}

// print_stack works in a child, so that the program meets no new descriptor, signal or process.
static void print_stack(const struct stack *s) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  long child = plain_fork(0);
  if (child == 0) {
    print_stack_in_child(s);
    _exit(0);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (child > 0) {
    wait_for(child);
    return;
  }
  for (u64 i = 0; i < s->count; i++)
    print_frame(i, "", *s->frames[i].file ? s->frames[i].file : "program", s->frames[i].offset);
}
