/* The library keeps a pointer between two calls in two functions. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "../markers.h"

KEEP void start(char *s) { strtok(s, " "); }
KEEP char *next(void) { return strtok(0, " "); }
KEEP char *setting(void) { return getenv("DSA_SETTING"); }
KEEP struct tm *date(void) { time_t t = 0; return gmtime(&t); }
int main(void) {
  static char entry[] = "DSA_SETTING=1";
  char words[] = "a b";
  start(words);
  putenv(entry);
  MAYALIAS(next(), words + 2);
  MAYALIAS(setting(), entry + 12);
  MAYALIAS(date(), date());
}
