// Correct: CRTP, a visitor, virtual bases, a checked kind, type erasure and the standard wrappers.
#include <any>
#include <cstdio>
#include <functional>
#include <list>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>
template <class D> struct Twice { int twice() { return static_cast<D *>(this)->value * 2; } };
struct One : Twice<One> { int value = 1; };
struct Half : Twice<Half> { double value = 0.5; };
struct Node { virtual ~Node() = default; virtual int kind() const = 0; virtual bool same(const Node &) const = 0; };
struct Leaf : Node {
  long n = 1;
  int kind() const override { return 0; }
  bool same(const Node &o) const override { return n == static_cast<const Leaf &>(o).n; }
};
struct Pair : Node {
  std::string s;
  int kind() const override { return 1; }
  bool same(const Node &o) const override { return s == static_cast<const Pair &>(o).s; }
};
template <class T> T *as(Node *n) { return static_cast<T *>(n); }
static bool equal(const Node &a, const Node &b) { return a.kind() == b.kind() && a.same(b); }
struct Top { int top = 1; virtual ~Top() = default; };
struct Left : virtual Top { int left = 2; };
struct Right : virtual Top { int right = 3; };
struct Bottom : Left, Right {};
struct Erased {
  void *object;
  double (*read)(void *);
  template <class T> explicit Erased(T &t) : object(&t), read([](void *p) -> double { return static_cast<T *>(p)->value; }) {}
};
struct Failure : std::runtime_error { int code = 1; Failure() : std::runtime_error("f") {} };
int main(int argc, char **) {
  One one;
  Half half;
  std::vector<std::unique_ptr<Node>> nodes;
  nodes.push_back(std::make_unique<Leaf>());
  nodes.push_back(std::make_unique<Pair>());
  long sum = one.twice() + half.twice() + equal(*nodes[0], *nodes[argc & 1]);
  for (auto &n : nodes) {
    if (n->kind() == 0) sum += as<Leaf>(n.get())->n;
    if (auto *p = dynamic_cast<Pair *>(n.get())) sum += p->s.size();
  }
  sum += static_cast<Leaf *>(nodes[0].get())->n;
  Bottom bottom;
  Right *right = &bottom;
  sum += right->top + static_cast<Bottom *>(right)->left;
  for (Erased e : {Erased(one), Erased(half)}) sum += e.read(e.object);
  std::any any = 1.5;
  any = std::string("s");
  std::optional<Half> maybe = half;
  std::unordered_map<int, std::list<Half>> lists;
  lists[1].push_back(half);
  std::function<long()> f = [&] { return std::any_cast<std::string>(any).size() + maybe->value + lists[1].front().value; };
  alignas(8) unsigned char room[64];
  One *placed = new (room) One;
  sum += placed->value;
  sum += (new (placed) Half)->value;
  Leaf *many = new Leaf[argc];
  delete[] many;
  try { throw Failure(); } catch (const Failure &e) { sum += e.code + e.what()[0]; }
  std::printf("%ld\n", sum + f());
}
