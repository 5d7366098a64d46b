// Optimised, this has locals and accesses that are inlined from several system headers.
#include <deque>
#include <functional>
#include <map>
#include <string>
struct Shape { virtual ~Shape() {} virtual int sides() { return 0; } };
struct Square : Shape { int sides() override { return 4; } };
void keep(void *);
int main(int argc, char **argv) {
  std::deque<std::string> words(argv, argv + argc);
  words.insert(words.begin() + argc / 2, argv, argv + argc);
  std::map<std::string, std::function<int()>> calls;
  Shape *shape = new Square;
  calls[words.back()] = [shape] { return shape->sides(); };
  keep(&calls);
  return calls.begin()->second();
}
