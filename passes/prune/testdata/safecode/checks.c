#include "safecode.h"

static int checked[4], exact[5];
static char text[] = "text";
struct record { char name[4]; char *next; };

KEEP static int twice(int x) { return 2 * x; }
KEEP static int thrice(int x) { return 3 * x; }
static int (*volatile operations[])(int) = {twice, thrice};
static void *none[] = {0};
static int *volatile left;

KEEP static void outlive(void) {
  int local;                                      // outlives
  pool_register_stack(0, &local, sizeof local);   // want no-lookup
  left = &local;
  pool_unregister_stack(0, &local);               // want not-registered
}

int main(int argc, char **argv) {
  pool_register_global(0, checked, sizeof checked); // want looked-up
  pool_register_global(0, exact, sizeof exact);   // want no-lookup
  boundscheckui(0, checked, checked + 4 * argc);  // want complete
  exactcheck2(exact, exact, exact + argc, sizeof exact);
  outlive();

  char *lost = malloc(8), *unregistered = malloc(8), *traced = malloc(8);
  pool_register(0, lost, 8);                      // want looked-up
  pool_register_debug(0, traced, 8, 0, 0, 0);     // want looked-up
  poolcheckui(0, unseen(lost), 1);                // want incomplete
  poolcheckui(0, lost, 1);                        // want incomplete
  poolcheckui(0, unregistered, 1);                // want incomplete
  poolcheckui_debug(0, traced, 9, 0, 0, 0);       // want complete
  pool_strcpy(0, 0, traced, text, 0);             // want complete

  // The second realloc releases what is looked up, and so registers what the last call must release.
  char *idle = malloc(8), *small = malloc(8);
  pool_register(0, idle, 8);                      // want no-lookup
  pool_reregister(0, malloc(16), idle, 16);       // want no-lookup
  pool_register(0, small, 8);                     // want looked-up
  char *large = malloc(16);
  poolcheck(0, small, 8);
  pool_reregister(0, large, small, 16);           // want releases
  poolcheck(0, small, 8);
  pool_unregister(0, large);                      // want releases

  int (*operation)(int) = operations[argc & 1];
  funccheckui(operation, none);                   // want complete
  funccheckui(unseen(0), none);                   // want incomplete
  return operation(0);
}
