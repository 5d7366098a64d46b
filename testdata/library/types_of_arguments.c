/* A model gives a type to what it reads and writes. */
#include <math.h>
#include <string.h>
#include <time.h>
#include "../markers.h"

int main(void) {
  int text[2] = {0}, exponent, compared[2] = {0};
  float wrong_exponent;
  double wrong_time;
  USE(int, text), USE(int, compared);
  seen = strlen((char *)text) + memcmp(compared, compared + 1, ANY(4));
  seen = frexp(one, &exponent) + frexp(ANY(2), (int *)&wrong_exponent);
  time((time_t *)&wrong_time);
  USE(int, &exponent), USE(float, &wrong_exponent), USE(double, &wrong_time);
  TYPEUNSAFE(text);
  TYPEUNSAFE(&wrong_exponent);
  TYPEUNSAFE(&wrong_time);
  TYPESAFE(&exponent);
  TYPESAFE(compared);
}
