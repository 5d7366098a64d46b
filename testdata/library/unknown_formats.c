/* A format that is not a constant, or that comes with a va_list, may do as much. */
#include <stdarg.h>
#include <stdio.h>
#include "../markers.h"

KEEP void scan(const char *format, ...) { va_list ap; va_start(ap, format); vsscanf("1", format, ap); va_end(ap); }
KEEP void print(const char *format, ...) { char out[9]; va_list ap; va_start(ap, format); vsnprintf(out, 9, format, ap); va_end(ap); }
static char changed[] = "%f";
int main(void) {
  float listed, variable;
  int printed = 0;
  scan("%d", &listed);
  print("%s", &printed);
  changed[one] = 'd';
  sscanf("1", changed, &variable);
  USE(float, &listed), USE(float, &variable), USE(int, &printed);
  TYPEUNSAFE(&listed);
  TYPEUNSAFE(&variable);
  TYPEUNSAFE(&printed);
}
