// Wrong classes behind members, templates, threads, second bases and standard containers.
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>
#include <pthread.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct Base { virtual ~Base() {} virtual int kind() const = 0; };
struct A : Base { int x = 1; int kind() const override { return 0; } };
struct B : Base { double y = 2; int kind() const override { return 1; } };
struct Plain { int id = 0; };
struct PA : Plain { float f = 0; };
struct PB : Plain { long n = 0; };
static int by_kind(Base *b) {
  if (b->kind() == PICK(1, 0)) return static_cast<A *>(b)->x; // BUG
  return 0;
}
class Owner {
  std::unique_ptr<Base> part = std::make_unique<PICK(B, A)>();
  Base *other;
public:
  Owner() : other(new PICK(A, B)) {}
  int x() { return static_cast<A &>(*part).x; } // BUG
  double y() { return static_cast<B *>(other)->y; } // BUG
};
struct Listener { virtual void hear() { std::puts("h"); } long heard = 0; };
struct Widget : Plain, Listener { static void *start(void *p) { static_cast<Widget *>(p)->hear(); return 0; } };
struct Drawable { virtual void draw() {} int z = 0; };
struct Sprite : Drawable, Listener {};
static void notify(void *p) { static_cast<Listener *>(p)->heard++; } // BUG
static void back(void *p) { static_cast<Sprite *>(p)->z++; } // BUG
static void work(void *p) { std::printf("%ld\n", static_cast<PB *>(p)->n); } // BUG
template <class T> T &get(void *p) { return *static_cast<T *>(p); } // BUG?
template <class D> struct Crtp { int v() { return static_cast<D *>(this)->n; } }; // BUG
struct Right : Crtp<Right> { long n = 1; };
struct Copy : Crtp<PICK(Right, Copy)> { char n = 2; };
static void text(void *p) { std::puts(static_cast<std::string *>(p)->c_str()); } // BUG
static int sum(void *p) { int s = 0; for (int v : *static_cast<std::vector<int> *>(p)) s += v; return s; } // BUG
int main(int c, char **) {
  A a; B b; PA pa; PB pb; Sprite s; Owner o;
  by_kind(&a); by_kind(&b); o.x(); o.y();
  notify(PICK(&s, static_cast<Listener *>(&s)));
  Listener *l = &s;
  back(PICK(l, &s));
  std::thread(work, &PICK(pa, pb)).join();
  get<PICK(PB, PA)>(&pa).PICK(n, f)++; // BUG?
  Right r; Copy k; r.v(); k.v();
  std::list<Plain *> items{&pb};
  items.push_back(&PICK(pa, pb));
  for (Plain *p : items) std::printf("%ld\n", static_cast<PB *>(p)->n); // BUG
  std::unordered_map<int, void *> table;
  table.emplace(1, &PICK(pa, pb));
  auto it = table.find(1);
  if (it != table.end()) std::printf("%ld\n", static_cast<PB *>(it->second)->n); // BUG
  std::vector<std::unique_ptr<Base>> owned;
  owned.push_back(std::make_unique<A>());
  owned.emplace_back(new PICK(B, A));
  for (auto &p : owned) std::printf("%d\n", static_cast<A *>(p.get())->x); // BUG
  std::string str = "s"; std::vector<PICK(double, int)> ds{1};
  text(&PICK(pa, str)); sum(&ds);
  float f = c;
  std::printf("%d\n", (int)reinterpret_cast<PICK(int, float) &>(f)); // BUG
  PB *small = static_cast<PB *>(::operator new(sizeof(PICK(Plain, PB)))); // BUG
  new (small) PB;
  auto *wrong = reinterpret_cast<PICK(PB, PA) *>(&pa); // BUG
  return wrong->PICK(n, f);
}
