/* An address that becomes a number loses nothing, as long as the program forges no pointer. */
#include <stdint.h>
#include <stdio.h>
#include "../markers.h"

static int counts[64];
KEEP static unsigned hash(void *p) { return ((uintptr_t)p >> 4) * 2654435761u; }
int main(void) {
  double hashed = ANY(1), printed = ANY(2);
  char text[32];
  counts[hash(&hashed) % 64]++;
  snprintf(text, sizeof text, "%p", (void *)&printed);
  TYPESAFE(&hashed);
  TYPESAFE(&printed);
  NOALIAS(&hashed, &printed);
}
