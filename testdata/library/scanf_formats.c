/* A format says which type each argument is written as. */
#include <stdio.h>
#include "../markers.h"

int main(void) {
  int number, narrow, skipped, counted;
  float wrong;
  double real;
  char word[8], set[8];
  sscanf("1 2.5 abc", "%d %lf %7s", &number, &real, word);
  sscanf("1 2", "%d %hd", (int *)&wrong, (short *)&narrow);
  sscanf("1 %]d 2", "%*d %7[]%d] %f%n", set, (float *)&skipped, &counted);
  USE(int, &number), USE(double, &real), USE(char, word), USE(float, &wrong), USE(int, &narrow);
  USE(int, &skipped), USE(int, &counted);
  TYPESAFE(&number);
  TYPESAFE(&real);
  TYPESAFE(word);
  TYPESAFE(&counted);
  TYPEUNSAFE(&wrong);
  TYPEUNSAFE(&narrow);
  TYPEUNSAFE(&skipped);
}
