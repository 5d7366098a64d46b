/* Functions are called through pointers of other signatures: from a table, a void * and a library. */
#include <stdio.h>
#include <stdlib.h>
struct file { int fd; };
struct buffer { char *bytes; double load; };
typedef int operation(int, int);
static int add(int a, int b) { return a + b; }
#ifdef FIXED
static int scale(int a, int b) { return a * b; }
static int clamp(int a, int b) { return a < b ? a : b; }
static double ratio(void) { return 1; }
#else
static double scale(double a, double b) { return a * b; }
static int clamp(int a, int b, int c) { return a < b ? c : b; }
static int ratio(void) { return 1; }
#endif
static const struct { const char *name; operation *run; } table[] = {{"add", add}, {"scale", (operation *)scale}};
static int apply(operation *run) { return run(1, 2); } // BUG
static void *lookup(void) { return (void *)ratio; }
static void close_file(struct file *f) { printf("%d\n", f->fd); } // BUG
static void release(void *object, void (*destroy)(void *)) { destroy(object); }
int main(int argc, char **argv) {
  struct file f = {1};
  struct buffer b = {0};
  int n = table[argc & 1].run(3, 4); // BUG
  n += apply(add) + apply((operation *)clamp);
  n += ((double (*)(void))lookup())(); // BUG
  release(&f, (void (*)(void *))close_file);
#ifndef FIXED
  release(&b, (void (*)(void *))close_file);
#endif
  return n;
}
