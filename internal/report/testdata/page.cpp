// The program behind the tests of the page. It has two default findings in two files, one that a
// comment suppresses, and one with a label.
#include "page.h"

template <class Key, class Value, class Order>
struct ATemplateWhoseNameGoesOnForLongerThanAnyPhoneIsWideAndThenSomeMore {
  Key key;
  Value the_member_that_lies_behind_the_end_of_the_object;
};
using Entry = ATemplateWhoseNameGoesOnForLongerThanAnyPhoneIsWideAndThenSomeMore<double, unsigned long long, Gauge>;
struct Ticket { int seat, row; };
struct Slot { void *context; };

static unsigned long long redeem(Slot *slot) {
  return static_cast<Entry *>(slot->context)->the_member_that_lies_behind_the_end_of_the_object + 1;
}
static double bits(long *number) { return *(double *)number * 2; } // dsa: ignore wanted
static int firstByte(int *word) { return *(unsigned char *)word + 1; }

int main(int argc, char **argv) {
  Ticket ticket = {argc, argc + 1};
  Slot slot;
  slot.context = &ticket;
  Gauge gauge = {argc + 2};
  long number = argc + 3;
  int word = argc + 4;
  return redeem(&slot) + ratio(&gauge) + bits(&number) + firstByte(&word) + ticket.seat + gauge.level;
}
