/* Functions that run before and after main are entry points. */
#include "../markers.h"

static int x, *early, *late;
static float punned;
__attribute__((constructor)) static void before(void) { if (one) early = &x; USE(int, &punned); }
__attribute__((destructor)) static void after(void) { MAYALIAS(late, &x); }
int main(void) {
  late = early;
  USE(float, &punned);
  MAYALIAS(early, &x);
  TYPEUNSAFE(&punned);
}
