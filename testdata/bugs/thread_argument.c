/* Threads and a comparison get another type than they expect. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
struct job { int first, last; double sum; };
struct config { char *path; int verbose; };
struct task { void (*run)(void *); void *argument; };
static void *work(void *p) {
  struct job *j = p; // BUG
  j->sum = j->last - j->first;
  return NULL;
}
static void *number(void *p) { printf("%ld\n", *(long *)p); return NULL; } // BUG
static void load(void *p) { puts(((struct config *)p)->path); } // BUG
static void *trampoline(void *p) { struct task *t = p; t->run(t->argument); return NULL; }
static void spawn(void (*run)(void *), void *argument) {
  pthread_t id;
  struct task *t = malloc(sizeof *t);
  t->run = run;
  t->argument = argument;
  pthread_create(&id, NULL, trampoline, t);
  pthread_join(id, NULL);
}
static int by_sum(const void *a, const void *b) {
  return ((const struct job *)a)->sum < ((const struct job *)b)->sum; // BUG
}
int main(void) {
  pthread_t id;
  struct job jobs[4] = {0}, *order[4] = {jobs, jobs + 1, jobs + 2, jobs + 3};
  struct config settings[4] = {{"a"}};
#ifdef FIXED
  long ranks[4] = {0};
  for (int i = 0; i < 4; i++) pthread_create(&id, NULL, work, &jobs[i]);
  spawn(load, settings);
  qsort(jobs, 4, sizeof *jobs, by_sum);
#else
  int ranks[4] = {0};
  for (int i = 0; i < 4; i++) pthread_create(&id, NULL, work, &settings[i]);
  spawn(load, jobs);
  qsort(order, 4, sizeof *order, by_sum);
#endif
  for (int i = 0; i < 4; i++) pthread_create(&id, NULL, number, &ranks[i]);
}
