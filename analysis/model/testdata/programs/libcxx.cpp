// What libc++ keeps out of line lets nothing escape, and loses no address.
#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
extern "C" void MAYALIAS(const void *, const void *), TYPESAFE(const void *), TYPEUNSAFE(const void *);

struct Record { std::string name; std::mutex lock; double *weight; };
static int x, once;

struct Owner {
  int *owned;
  ~Owner() { MAYALIAS(owned, &x); }
};

int main(int argc, char **argv) {
  Record record;
  double *weight = record.weight = new double[8]{1.5};
  record.name.append(argv[0]).push_back('x');
  std::lock_guard<std::mutex> guard(record.lock);
  std::sort(weight, weight + argc);
  TYPESAFE(weight);

  // The bytes of an address move from a short string to a long one, and then to a copy.
  void *sent = &x, *got;
  std::string bytes(reinterpret_cast<char *>(&sent), sizeof sent);
  bytes.append(40, 'x');
  std::string copy = bytes;
  std::memcpy(&got, copy.data(), sizeof got);
  MAYALIAS(got, &x);

  static void *called;
  static std::once_flag flag;
  std::call_once(flag, [](int *p) { called = p; }, &once);
  MAYALIAS(called, &once);

  auto owner = std::make_shared<Owner>();
  std::weak_ptr<Owner> weak = owner;
  weak.lock()->owned = &x;
}
