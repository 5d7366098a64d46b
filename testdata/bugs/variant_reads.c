/* A variant is read through the wrong member: under the wrong tag, by value, from a maker and in an array. */
#include <stdio.h>
#include <stdlib.h>
enum tag { INTEGER, REAL, STRING };
struct value { enum tag tag; union { long integer; double real; const char *string; } as; };
static struct value integer(long n) { struct value v; v.tag = INTEGER; v.as.integer = n; return v; }
static struct value real(double x) { return (struct value){.tag = REAL, .as.real = x}; }
static struct value *boxed(enum tag tag) { struct value *v = malloc(sizeof *v); v->tag = tag; return v; }
static struct value *string(const char *s) { struct value *v = boxed(STRING); v->as.string = s; return v; }
static void show(const struct value *v) {
  switch (v->tag) {
  case INTEGER: printf("%ld\n", v->as.integer); break;
#ifdef FIXED
  case REAL: printf("%g\n", v->as.real); break;
#else
  case REAL: printf("%ld\n", v->as.integer); break; // BUG
#endif
  case STRING: puts(v->as.string); break;
  }
}
static double half(struct value v) { return v.as.real / 2; } // BUG
static long sum(const struct value *values, int n) {
  long total = 0;
  for (int i = 0; i < n; i++) {
#ifdef FIXED
    if (values[i].tag != INTEGER) continue;
#endif
    total += values[i].as.integer; // BUG
  }
  return total;
}
int main(int argc, char **argv) {
  struct value a = integer(argc), b = real(0.5), list[2];
  struct value *s = string(argv[0]);
  list[0].tag = INTEGER;
  list[0].as.integer = 1;
  list[1].tag = REAL;
  list[1].as.real = 2;
  show(&a), show(&b), show(s);
#ifdef FIXED
  printf("%g %s\n", half(b), s->as.string);
#else
  printf("%g %ld\n", half(a), s->as.integer); // BUG
#endif
  return sum(list, 2);
}
