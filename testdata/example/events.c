/* A sensor's events share a header, and each handler casts it to the kind that it expects.
 * main hands a reading to the handler of alarms. It compiles without a warning.
 *
 * events.ll is made by: clang -S -emit-llvm -g -O0 -fdebug-compilation-dir=. events.c
 */
#include <stdio.h>
#include <stdlib.h>

struct event { int sensor; long time; };
struct reading { struct event event; double celsius; };
struct alarm { struct event event; int code; int level; };

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) abort();
  return memory;
}

static void record(struct event *e, double celsius) {
  struct reading *r = (struct reading *)e;
  r->celsius = celsius;
}

static void escalate(struct event *e) {
  struct alarm *a = (struct alarm *)e;
  printf("sensor %d: alarm level %d\n", e->sensor, a->level + 1);
}

int main(void) {
  struct reading *inside = allocate(sizeof *inside);
  struct reading *outside = allocate(sizeof *outside);
  struct alarm *frost = allocate(sizeof *frost);

  record(&inside->event, 21.5);
  record(&outside->event, -4.0);
  frost->event.sensor = outside->event.sensor;
  if (outside->celsius < 0)
    escalate(&outside->event); /* meant: &frost->event */
  else
    escalate(&frost->event);

  free(inside);
  free(outside);
  free(frost);
  return 0;
}
