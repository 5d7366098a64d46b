/* A comment with two slashes has the rule and the message of the finding on the next line. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct user { long id; int admin; };
struct file { double size; int mode; };
struct event { int kind; union { int key; float wheel; } as; };

static int is_admin(void *context) {
  // bad-cast: 'context' is used as 'struct user *', but points to 'struct file'
  return ((struct user *)context)->admin + 1;
}
static double as_real(struct user *u) {
  // bad-cast: 'u->id' is read as 'double', but is 'long' (the member 'id' of 'struct user')
  return *(double *)&u->id * 2;
}
static void next_event(struct event *e, int n) {
  if (n % 2) { e->kind = 1; e->as.wheel = n; } else { e->kind = 2; e->as.key = n; }
}
static int key_of(struct event *e) {
  // inactive-member: 'e->as.key' reads the member 'key' of a union that holds 'wheel'
  return e->as.key + 1;
}
static void on_level(float level) { printf("%g\n", level); }
static void publish(void (*hook)(double)) {
  // bad-call: 'hook' is called as 'void (double)', but is 'on_level', which is 'void (float)'
  hook(0.5);
}
static long first(int count, ...) {
  va_list rest;
  va_start(rest, count);
  // bad-argument: va_arg takes 'long', but the argument is 'int'
  long n = va_arg(rest, long);
  va_end(rest);
  return n;
}
int main(int argc, char **argv) {
  struct file file = {argc, argc};
  struct user user = {argc, argc};
  struct event event;
  long number = 0;
  // bad-argument: '%d' expects a pointer to 'int', but argument 3 of sscanf points to 'long'
  sscanf(argv[0], "%d", (int *)&number);
  // bad-argument: '%s' expects 'char *', but argument 2 of printf is 'int'
  printf("%s\n", argc);
  // short-allocation: 'small' is used as 'struct user *', which needs 16 bytes, but the allocation has only 8
  struct user *small = malloc(sizeof small);
  small->admin = argc;
  next_event(&event, argc);
  publish((void (*)(double))on_level);
  return is_admin(&file) + as_real(&user) + key_of(&event) + first(1, argc) + number;
}
