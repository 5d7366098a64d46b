/* Calls and variadic arguments. */
#include <stdarg.h>
#include <stdio.h>

static volatile long sink;
static void *volatile slot;
static void *hide(void *p) { slot = p; return slot; }

static int takes_int(int n) { return 1; }
static int takes_double(double d) { return 2; }
static int takes_two(int a, int b) { return 3; }
typedef int (*handler)(int);
static int run(handler h) {
  return h(1); // bad-call
}
static int run_right(handler h) { return h(1); }

static void helper(const char *kinds, va_list ap) {
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sink = va_arg(ap, int);
    if (*kinds == 'g') sink = va_arg(ap, double);
    if (*kinds == 's') sink = va_arg(ap, char *) != 0;
    if (*kinds == 'x') sink = va_arg(ap, long double);
    if (*kinds == 'L') sink = va_arg(ap, long);          // bad-argument
    if (*kinds == 'G') sink = va_arg(ap, double) > 0;    // bad-argument
    if (*kinds == 'S') sink = va_arg(ap, char *) != 0;   // bad-argument
  }
}
static void take(const char *kinds, ...) {
  va_list ap, again;
  va_start(ap, kinds);
  va_copy(again, ap);
  helper(kinds, again);
  va_end(again);
  va_end(ap);
}

struct point { int x, y; };
struct wide { long a, b, c; };
static void structs(int n, ...) {
  va_list ap;
  va_start(ap, n);
  sink = va_arg(ap, struct point).y;
  sink = va_arg(ap, struct wide).c;
  sink = va_arg(ap, int);
  va_end(ap);
}

int main(int argc, char **argv) {
  char text[64];
  long wide = 0;
  run_right(hide(takes_int));
  run(hide(takes_int));
  run(hide(takes_double));
  take("igsiiiiiigggggggggs", 1, 1.0, "", 1, 2, 3, 4, 5, 6, 1., 2., 3., 4., 5., 6., 7., 8., 9., "");
  take("ixis", 1, 2.0L, 3, "");
  structs(0, (struct point){1, 2}, (struct wide){1, 2, 3}, 4);
  take("iiiiiiL", 1, 2, 3, 4, 5, 6, 7);
  take("G", 1);
  take("sS", "", 0);
  sscanf("1", "%d", (int *)hide(&wide)); // bad-argument
  sscanf("1", "%ld", (long *)hide(&wide));
  snprintf(text, sizeof text, "%d", 1.5); // bad-argument
  if (argc > 9) snprintf(text, sizeof text, "%f", argc);
  return takes_two(0, 0) - 3;
}
