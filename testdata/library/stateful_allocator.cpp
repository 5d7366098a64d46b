// An allocator with state moves the members of a string, so its characters are not at byte 16.
#include <string>
#include "../markers.h"

template <class T> struct Counting : std::allocator<T> {
  template <class U> struct rebind { using other = Counting<U>; };
  long id, limit;
  int *count;
  Counting(int *count) : id(1), limit(2), count(count) {}
};
using Text = std::basic_string<char, std::char_traits<char>, Counting<char>>;
static int x;
KEEP int *counter(const Text &text) { return text.size() ? text.get_allocator().count : nullptr; }
int main() {
  Text text("abc", Counting<char>(&x));
  MAYALIAS(counter(text), &x);
}
