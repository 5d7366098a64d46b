// A correct program, in which some look-ups miss. Those checks must not become complete.
#include "safecode.h"

int main(int argc, char **argv) {
  // Only the source is unknown, and its bit is the first.
  char *text = calloc(64, 1);
  pool_register(0, text, 64);                      // want looked-up
  pool_strcat(0, 0, text, unseen(0), 0);           // want complete

  // An empty object is not registered, but it may be freed, and has an end.
  char *empty = malloc(argc - 1);
  pool_register(0, empty, argc - 1);               // want looked-up
  poolcheck_freeui(0, empty);                      // want incomplete
  boundscheckui(0, empty, empty + argc - 1);       // want incomplete
  pool_memset(0, empty, 0, argc - 1, 0);           // want incomplete

  // An access has a byte, whatever the size.
  char *sized = malloc(argc);
  pool_register(0, sized, argc);                   // want looked-up
  poolcheckui(0, sized, 1);                        // want complete
  pool_memset(0, sized, 0, 1, 0);                  // want complete

  // No bytes may be written at the end of an object.
  static char fixed[8];
  pool_register_global(0, fixed, 8);               // want looked-up
  pool_memset(0, fixed, 0, argc - 1, 0);           // want complete
  pool_memset(0, fixed + 8 * argc, 0, argc - 1, 0); // want incomplete

  // The _debug check of a free knows only the _debug registrations.
  char *plain = malloc(8), *traced = malloc(8);
  pool_register(0, plain, 8);                      // want looked-up
  pool_register_debug(0, traced, 8, 0, 0, 0);      // want looked-up
  poolcheck_freeui(0, plain);                      // want complete
  poolcheck_freeui_debug(0, plain, 0, 0, 0);       // want incomplete
  poolcheck_freeui_debug(0, traced, 0, 0, 0);      // want complete
}
