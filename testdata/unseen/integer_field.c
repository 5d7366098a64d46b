/* An address in an integer field escapes with the structure, though the module forges no pointer. */
#include <stdint.h>
#include "../markers.h"

struct request { uint64_t buffer, hidden; };
void submit(struct request *);
#ifdef UNSEEN
void submit(struct request *r) { USE(float, r->buffer), USE(float, ~r->hidden); }
#endif
int main(void) {
  int x = 0, y = 0;
  struct request r = {(uintptr_t)&x, ~(uintptr_t)&y};
  submit(&r);
  TYPEUNSAFE(&x);
  TYPEUNSAFE(&y);
}
