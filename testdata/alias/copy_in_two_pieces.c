/* Each of two copies moves half of a pointer. */
#include <string.h>
#include "../markers.h"

KEEP void low(char *to, char *from) { memcpy(to, from, 3); }
KEEP void high(char *to, char *from) { memcpy(to + 3, from + 3, 5); }
int main(void) {
  int x, *from = &x, *to;
  low((char *)&to, (char *)&from), high((char *)&to, (char *)&from);
  MAYALIAS(to, &x);
}
