/* The loader calls a function whose address is in .init_array. */
#include "../markers.h"

static int x, *early;
static void before(int argc, char **argv) { early = &x; TYPEUNSAFE(argv); }
__attribute__((used, section(".init_array"))) static void (*entry)(int, char **) = before;
int main(void) { MAYALIAS(early, &x); }
