/* A va_list hands all the arguments of its call to unseen code. */
#include <stdarg.h>
#include "../markers.h"

void log_list(va_list);
#ifdef UNSEEN
void log_list(va_list ap) { USE(float, va_arg(ap, float *)); }
#endif
KEEP void log_all(int n, ...) { va_list ap; va_start(ap, n); log_list(ap); va_end(ap); }
int main(void) {
  int x = 0;
  log_all(1, &x);
  TYPEUNSAFE(&x);
}
