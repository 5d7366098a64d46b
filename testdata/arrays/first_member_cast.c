/* A pointer to a struct's first member (its key) is converted back to the struct: C11 6.7.2.1p15. */
#include <stdio.h>
#include "../markers.h"

struct entry { char key[16]; void (*handlers[4])(void *); };
static void on_event(void *p) { *(float *)p = 1.5f; }
KEEP void subscribe(void *key, int i) { ((struct entry *)key)->handlers[i] = on_event; }
int main(int argc, char **argv) {
  struct entry e = {"k"};
  int counter = argc;
  subscribe(e.key, argc);
  e.handlers[argc](&counter);
  MAYALIAS(e.handlers[argc], on_event);
  printf("%d", counter + 1);
  TYPEUNSAFE(&counter);
}
