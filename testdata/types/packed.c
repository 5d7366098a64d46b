/* Packed members lie at the offsets that the layout gives them. */
#include "../markers.h"

struct __attribute__((packed)) header { char tag; double value; short length; };
typedef short loose __attribute__((aligned(1)));
KEEP void set(struct header *h, int n) { h->tag = n; h->value = n; h->length = n; }
int main(void) {
  struct header right, confused;
  set(&right, one), set(&confused, one);
  USE(loose, (char *)&right + 9), USE(loose, (char *)&confused + 7);
  TYPESAFE(&right);
  TYPEUNSAFE(&confused);
}
