/* Each line with "conflict" reads memory as another type than it was written with. No other does. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define KEEP __attribute__((noinline))

static jmp_buf back;
static float shared;

KEEP static void put(float *p) { *p = getpid() > 0; }
KEEP static int direct(int *p) { return *p > 0; }    // conflict
KEEP static int copied(int *p) { return *p > 1; }    // conflict
KEEP static int resized(int *p) { return *p > 2; }   // conflict
KEEP static int in_child(int *p) { return *p > 3; }  // conflict
KEEP static int jumped(int *p) { return *p > 4; }    // conflict
KEEP static int rewritten(int *p) { return *p > 5; }
KEEP static int fresh(int *p) { return *p > 6; }
static void *thread(void *p) { return *(int *)p > 7 ? p : 0; } // conflict
KEEP static void leap(float *p) { put(p), longjmp(back, 1); }

int main(void) {
  float source[4] = {0};
  int *heap = malloc(16), target[4], sum = 0;
  put(source), put((float *)heap), put(&shared);
  sum += direct(heap);
  memcpy(target, source, sizeof target);
  sum += copied(target);
  heap = realloc(heap, 1 << 20);
  sum += resized(heap);
  if (!fork()) _exit(in_child(heap));
  wait(0);
  *heap = getpid();
  sum += rewritten(heap) + 1 > 0;
  put((float *)heap), free(heap);
  sum += fresh(heap = calloc(1, 1 << 20));

  pthread_t id;
  pthread_create(&id, 0, thread, &shared), pthread_join(id, 0);
  if (!setjmp(back)) leap((float *)heap);
  printf("%d\n", sum + jumped(heap));
  return 3;
}
