// The run-time type tracker of dsa. Compile it, as C or C++, into a program that
// `dsa instrument` has rewritten. It needs clang and 64-bit Linux.
//
// The functions named __dsa_* are called by the instrumented code. They take only integers, leave
// errno alone, hold no lock and allocate nothing, so they may run in any thread or signal handler.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __cplusplus
#define LINKAGE extern "C" __attribute__((visibility("hidden")))
#else
#define LINKAGE __attribute__((visibility("hidden")))
#endif
#define HOOK LINKAGE __attribute__((noinline))
#define PER_THREAD static __thread __attribute__((tls_model("initial-exec")))

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

// The low 42 bits of an address index each shadow. Linux keeps a program's regions apart in those
// bits, and maps nothing of its own from SPAN to 6 * SPAN.
#define SPAN ((u64)1 << 42)
#define INDEX(address) ((address) & (SPAN - 1))

// A byte and its shadows must differ in their low address bits, or they evict each other from the
// cache, which makes a program several times slower.
#define SKEW ((u64)0x5a3840)

// For each byte, its type: zero for none, or else a code with four bits set, so that no code is
// part of another. A load passes if no tag has a bit outside the code that it expects.
static u8 *tags(u64 address) { return (u8 *)(SPAN + SKEW + INDEX(address)); }

// For each byte that has a type, the number of the instruction that wrote it.
static u16 *writers(u64 address) { return (u16 *)(2 * (u64)tags(address)); }

static u64 least(u64 a, u64 b) { return a < b ? a : b; }

static void die(const char *message) {
  syscall(SYS_write, STDERR_FILENO, message, strlen(message));
  _exit(2);
}

// reserve maps zeroed memory that costs nothing until it is touched; at is 0 for anywhere.
static void *reserve(u64 at, u64 size) {
  void *got = mmap((void *)at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (got == MAP_FAILED || (at && got != (void *)at))
    die("dsa: cannot reserve address space for shadow memory: lift any ulimit -v, and use no sanitizer\n");
  madvise(got, size, MADV_DONTDUMP);
  return got;
}

// wipe zeroes part of a shadow. A large part goes back to the kernel untouched.
static void wipe(void *start, u64 size) {
  const u64 large = 1 << 20, page = 1 << 16; // the largest size of a page
  if (size < large) {
    memset(start, 0, size);
    return;
  }
  u64 from = (u64)start, first = (from + page - 1) & -page, last = (from + size) & -page;
  int saved = errno;
  if (madvise((void *)first, last - first, MADV_DONTNEED))
    memset((void *)first, 0, last - first);
  errno = saved;
  memset(start, 0, first - from);
  memset((void *)last, 0, from + size - last);
}

// forget takes the types off a range.
static void forget(u64 address, u64 size) { wipe(tags(address), size); }

static void sign(u64 address, u64 size, u16 writer) {
  u16 *to = writers(address);
  for (u64 i = 0; i < size; i++)
    to[i] = writer;
}
