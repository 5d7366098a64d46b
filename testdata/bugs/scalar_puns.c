/* Scalars are used as other scalars: in arrays, on the heap, and through parameters that get results. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
static void measure(const char *text, size_t *length) { for (*length = 0; text[*length];) ++*length; }
static unsigned bits(float x) { return *(PICK(unsigned, float) *)&x; } // BUG
static double total(const void *values, int n) {
  const double *v = values; // BUG
  double sum = 0;
  for (int i = 0; i < n; i++) sum += v[i];
  return sum;
}
static void option(int which, void *value) { *(int64_t *)value = which; } // BUG
int main(int argc, char **argv) {
  PICK(int, size_t) length;
  measure(argv[0], (size_t *)&length); // BUG
  float *samples = malloc(argc * sizeof *samples);
  for (int i = 0; i < argc; i++) samples[i] = i;
  long sum = 0;
  for (int i = 0; i < argc; i++) sum += ((PICK(int, float) *)samples)[i]; // BUG
  PICK(float, double) weights[3] = {1, 2, 3};
  PICK(short, int64_t) chosen;
  option(argc, &chosen);
  double scale = argc;
  PICK(long, double) *raw = (PICK(long, double) *)&scale; // BUG
  PICK(size_t, socklen_t) size = sizeof(int);
  int value;
  getsockopt(0, 1, 2, &value, (socklen_t *)&size); // BUG
  return sum + bits(1) + total(weights, 3) + *raw + chosen;
}
