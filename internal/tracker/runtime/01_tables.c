// The run-time type tracker of dsa. Compile it, as C or C++, into a program that `dsa instrument`
// has rewritten. It needs clang and 64-bit Linux.
//
// The functions named __dsa_* are called by the instrumented code. They take only integers, leave
// errno alone, hold no lock and call no allocator, so they may run in any thread or signal handler.
//
// This first part describes the tables that each instrumented module brings. They are written by
// passes/instrument/internal/abi, which must agree with it field by field.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#ifdef __cplusplus
#define HOOK extern "C" __attribute__((visibility("hidden"), noinline))
#else
#define HOOK __attribute__((visibility("hidden"), noinline))
#endif
// A function that keeps its caller's registers, so that the code around a rare call stays fast.
#define RARE __attribute__((preserve_most, noinline))
#define SLOW static __attribute__((noinline))
#define PER_THREAD static __thread __attribute__((tls_model("initial-exec")))

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t i64;

// What dsa has decided about using some place in a type as a claimed type.
enum {
  WRONG,
  FITS,
  ALIASES, // the layout is right but the type is not, as with long for long long
  UNTYPED, // bytes lie there, or something that is not described
  EXTENDS, // the claimed type starts with the object's type, and goes on
  HOLDS,   // the claimed type starts with bytes in which the object could have been placed
};

// A type is what an object can be. Type 0 is none.
struct type {
  u64 key; // the same in every module that has this type
  u64 size;
  u64 stride; // of an array, the size of an element; otherwise 0
  u32 name;   // like all text, an offset in module.text
  u32 first_part;
  u32 part_count;
  u16 between_parts; // the verdict for an offset at which no part starts
  u16 flags;
  u64 array; // of a struct whose type a copy carries, the array of it; otherwise 0
};
enum { OVERLAPS = 1, FLEXIBLE = 2, INTEGERS = 4 }; // a union; it ends in an open array; an array of integers

// A part is a member, the element of an array, or all of a scalar.
struct part {
  u64 offset;
  u64 size;
  u32 type; // 0 if there is nothing inside
  u32 usual; // the verdict at its start, for every claim but the exceptions
  u32 first_exception;
  u32 exception_count; // they are sorted by claim
};

struct exception {
  u32 claim;
  u16 verdict;
  u16 common; // how many leading bytes the two types declare alike
};

// A claim is a type that some check expects. Claim 0 is none.
struct claim {
  u64 key;
  u64 first_scalar_key; // 0 if it starts with no certain scalar
  u64 size;
  u32 name;
  u32 type; // what memory becomes if this is the first claim on it
  u32 row;  // the first of its rows in module.answers, or 0 if it has none
  u16 step; // it has a row for each multiple of this within a granule
  u16 flags;
};
enum { LINK = 1, BY_NAME = 2, RECORD = 4 };

// How a check's pointer is used.
enum {
  READ,
  WRITE,
  KEEP, // it is only stored, passed or returned
  CONSTRUCT,
  RECYCLE, // the memory is put on a free list
};

// The rules of findings.
enum { BAD_CAST, INACTIVE_MEMBER, BAD_CALL, BAD_ARGUMENT, SHORT_ALLOCATION };

// A check is one place at which a guard is tested.
struct check {
  u32 where;   // "file.c:7:3: warning: in main: "
  u32 place;   // "file.c:7:3"
  u32 cast;    // where the pointer got the claimed type, if that is on another line
  u32 line;    // equal for the checks on one line of the source
  u32 message; // of a guard that is wrong whenever it is reached
  u32 claim;   // or, for a member of a union, an index into module.readers
  u32 extent;  // the end of the bytes that are touched; 0 if none are
  u32 member_claim; // the struct within the claimed type that holds those bytes, or 0
  u32 member_offset;
  u8 use;
  u8 rule;
  u16 unused;
};

// An origin is where objects get their type: a declaration, an allocation or an argument.
struct origin {
  u32 where; // "file.c:3:9"
  u32 type;
  u32 array; // the array of that type, if the allocation may be one
  u16 kind;
  u16 guessed; // nothing but its size says that it is an array
};
enum {
  DECLARED,
  ALLOCATED,
  CARVED, // by an allocator of the program's own
  FUNCTION,
  INTEGER_ARGUMENT,
  FLOAT_ARGUMENT,
  OTHER_ARGUMENT, // one whose place is not worked out, which hides those behind it too
  NO_ARGUMENT,
};

// A writer stands for one or more places that write one member of a union.
struct writer {
  u64 union_key;
  u64 members; // a bit for each member that it may be, since no instruction names one
  u32 name;
  u32 where;
  u64 places;
};

// A reader is a member of a union that is read.
struct reader {
  u64 union_key;
  u64 accepts; // a bit for each member that it may be read after
  u32 name;
  u32 exposed; // code outside the module may write the union
};

// A global is a variable, or a function with a size of 0.
struct global {
  u64 address;
  u64 size;
  u64 origin;
};

// An initial member is one that a union in a global starts with.
struct initial_member {
  u64 address;
  u64 offset;
  u64 writer;
};

// A key leads from the key of a type or a claim to its index. The tables of keys are sorted.
struct key {
  u64 key;
  u64 index;
};

#define TABLE(element, name) \
  const element *name;       \
  u64 name##_count

enum { HAS_MAIN = 1, QUIET = 2, ALWAYS_TRACE = 4, VERIFY = 8, NO_PRUNE = 16, SMALL_UNIONS = 32 };

struct module {
  u64 version; // of dsa
  u64 fingerprint;
  u64 flags;
  const char *trace_path; // empty unless dsa run has fixed it
  const char *text;
  TABLE(struct type, types);
  TABLE(struct part, parts);
  TABLE(struct exception, exceptions);
  TABLE(struct claim, claims);
  TABLE(struct key, type_keys);
  TABLE(struct key, claim_keys);
  TABLE(struct check, checks);
  TABLE(struct origin, origins);
  TABLE(struct writer, writers);
  TABLE(struct reader, readers);
  TABLE(struct global, globals);
  TABLE(struct initial_member, initial_members);
  TABLE(u64, imports); // the keys of the functions that it calls and that dsa knows nothing about
  TABLE(struct key, exports); // and of those that it has for other modules
  void (*list_thread_locals)(void);

  // Zeroed memory, which the runtime fills and the instrumented code reads.
  u8 *answers;        // rows with an answer for each cell
  u8 *member_answers; // for each reader and tag, 1 if the read is right
  u8 *tags;           // a zero, and then one for each writer

  // The runtime's own.
  struct layout **recent_layouts; // for each origin, and then for each check
  u32 *settled;                   // for each check, the last place that needs no second look
  struct event *counters;
  struct module *next;
  u64 started;
};

static u64 least(u64 a, u64 b) { return a < b ? a : b; }

// find_key returns 0 if the key is not in the table.
static u32 find_key(const struct key *keys, u64 count, u64 key) {
  u64 low = 0;
  u64 high = count;
  while (low < high) {
    u64 middle = (low + high) / 2;
    if (keys[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low < count && keys[low].key == key ? keys[low].index : 0;
}

static struct exception verdict_only(u32 verdict) {
  struct exception e = {0, (u16)verdict, 0};
  return e;
}

static struct exception verdict_at_start(const struct module *m, const struct part *p, u32 claim) {
  const struct exception *exceptions = m->exceptions + p->first_exception;
  u32 low = 0;
  u32 high = p->exception_count;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (exceptions[middle].claim < claim)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < p->exception_count && exceptions[low].claim == claim)
    return exceptions[low];
  return verdict_only(p->usual);
}

// look_up returns the verdict for a claim at an offset of a type. The tables have one for the start
// of each part. Any other offset lies inside a part, which is then asked in turn.
static struct exception look_up(const struct module *m, u32 type, u64 offset, u32 claim) {
  const struct type *t = &m->types[type];
  const struct part *first = m->parts + t->first_part;
  const struct part *end = first + t->part_count;
  if (t->stride)
    offset %= t->stride;

  struct exception best = verdict_only(t->between_parts);
  for (const struct part *p = first; p < end && p->offset <= offset; p++) {
    if (p->offset == offset)
      return verdict_at_start(m, p, claim);
    if (p->type && offset - p->offset < p->size) {
      struct exception inner = look_up(m, p->type, offset - p->offset, claim);
      if (inner.verdict == FITS || best.verdict == WRONG)
        best = inner;
    }
  }
  return best;
}

// lies_at reports whether a type with the given key starts at an offset of a type.
static int lies_at(const struct module *m, u32 type, u64 offset, u64 key) {
  const struct type *t = &m->types[type];
  if (t->stride)
    offset %= t->stride;
  if (t->key == key && offset == 0)
    return 1;
  for (u32 i = 0; i < t->part_count; i++) {
    const struct part *p = &m->parts[t->first_part + i];
    if (p->type && offset - p->offset < p->size && lies_at(m, p->type, offset - p->offset, key))
      return 1;
  }
  return 0;
}

// judge_stranger is for a type and a claim that no one module has both of, so that dsa has never
// compared them. The claim is wrong only if no layout could make it right.
static struct exception judge_stranger(const struct module *owner, u32 type, u64 offset, const struct claim *c) {
  const struct type *t = &owner->types[type];
  if (lies_at(owner, type, offset, c->key))
    return verdict_only(FITS);
  if (!(c->flags & RECORD) || look_up(owner, type, offset, 0).verdict != WRONG)
    return verdict_only(UNTYPED);

  u32 scalar = find_key(owner->claim_keys, owner->claim_keys_count, c->first_scalar_key);
  if (scalar && look_up(owner, type, offset, scalar).verdict == WRONG)
    return verdict_only(WRONG);
  if (!t->stride && offset == 0 && c->size > t->size)
    return verdict_only(EXTENDS);
  return verdict_only(c->flags & BY_NAME ? WRONG : UNTYPED);
}

// judge returns the verdict for a claim of one module on a type that belongs to owner.
static struct exception judge(const struct module *owner, u32 type, u64 offset, const struct module *m, u32 claim) {
  if (owner == m)
    return look_up(m, type, offset, claim);
  u32 same_type = find_key(m->type_keys, m->type_keys_count, owner->types[type].key);
  if (same_type)
    return look_up(m, same_type, offset, claim);
  u32 same_claim = find_key(owner->claim_keys, owner->claim_keys_count, m->claims[claim].key);
  if (same_claim)
    return look_up(owner, type, offset, same_claim);
  return judge_stranger(owner, type, offset, &m->claims[claim]);
}
