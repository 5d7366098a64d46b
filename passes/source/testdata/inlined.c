#include "inlined.h"
void user(void) { helper(); }
