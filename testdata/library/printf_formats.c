/* A format says which arguments are read as strings, and which are written. */
#include <stdio.h>
#include "../markers.h"

int main(void) {
  char out[64], text[4] = "abc";
  int as_text = 0, by_position = 0, after_star = 0, only_address = 0;
  float counted = 0;
  snprintf(out, sizeof out, "%s %s%n", text, (char *)&as_text, (int *)&counted);
  snprintf(out, sizeof out, "%2$s %1$d", 1, (char *)&by_position);
  snprintf(out, sizeof out, "%% %*.*s", 1, 2, (char *)&after_star);
  snprintf(out, sizeof out, "%p", (void *)&only_address);
  USE(int, &as_text), USE(int, &by_position), USE(int, &after_star), USE(int, &only_address), USE(float, &counted);
  TYPESAFE(text); // imprecise: an optimiser writes the characters as one wide integer
  TYPESAFE(&only_address);
  TYPEUNSAFE(&as_text);
  TYPEUNSAFE(&by_position);
  TYPEUNSAFE(&after_star);
  TYPEUNSAFE(&counted);
}
