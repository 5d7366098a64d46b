/* Formats and va_arg disagree with what is passed, also behind wrappers. */
#include <stdarg.h>
#include <stdio.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct point { int x, y; };
struct size { double width, height; };
static void write_line(int level, const char *format, va_list list) { if (level) vfprintf(stderr, format, list); }
static void note(const char *format, ...) { va_list list; va_start(list, format); write_line(1, format, list); va_end(list); }
static int parse(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int n = vsscanf(text, format, list);
  va_end(list);
  return n;
}
static void print_with(const char *format, double x) { printf(format, x); } // BUG
static double mean(int n, ...) {
  va_list list;
  va_start(list, n);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += va_arg(list, double); // BUG
  va_end(list);
  return sum / n;
}
static long set(int option, ...) {
  va_list list;
  va_start(list, option);
  long result = 0;
  switch (option) {
  case 1: result = va_arg(list, int); break;
  case 2: result = va_arg(list, long); break; // BUG
  case 3: result = va_arg(list, struct point *)->y; break; // BUG
  }
  va_end(list);
  return result;
}
int main(int argc, char **argv) {
  size_t length = argc;
  PICK(double, float) ratio;
  PICK(short, int) port;
  struct PICK(size, point) where = {0};
  printf(PICK("%d\n", "%zu\n"), length); // BUG
  note(PICK("%s\n", "%d\n"), argc); // BUG
  note(PICK("%d %f\n", "%f %d\n"), 0.5, argc); // BUG
  note(PICK("%d %d\n", "%d\n"), argc); // BUG
  parse(argv[0], "%f", &ratio); // BUG
  sscanf(argv[0], "%d", &port); // BUG
  print_with("%g\n", 1);
  print_with(PICK("%d\n", "%f\n"), 1);
  set(1, 5), set(2, PICK(5, 5L)), set(3, &where);
  return mean(2, 1.5, PICK(2, 2.0));
}
