// Objects of C++, made in all the usual ways. Only the marked lines are wrong.
#include <any>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

static volatile long sink;
static void *volatile slot;
template <class T> static T *hide(T *p) { slot = p; return static_cast<T *>(slot); }

struct Layout { virtual ~Layout() = default; int margin = 1; };
struct Row : Layout { int width = 80; };
struct Column : Layout { int height = 25; int area() { return height; } };
struct Named { virtual ~Named() = default; std::string name = "x"; };
struct Both : Row, Named {};
struct Left : virtual Layout { int left = 1; };
struct Right : virtual Layout { int right = 2; };
struct Diamond : Left, Right {};

static void wrong() {
  Row local;
  sink = static_cast<Column *>(hide<Layout>(&local))->height; // bad-cast
  std::unique_ptr<Layout> owned = std::make_unique<Row>();
  sink = static_cast<Column *>(hide(owned.get()))->height; // bad-cast
  std::shared_ptr<Layout> shared = std::make_shared<Row>();
  sink = static_cast<Column *>(hide(shared.get()))->height; // bad-cast
  std::vector<Row> rows(100);
  sink = static_cast<Column *>(hide<Layout>(&rows[70]))->height; // bad-cast
  Row *array = new Row[3];
  sink = static_cast<Column *>(hide<Layout>(array + 2))->height; // bad-cast
  delete[] array;
  alignas(Row) char buffer[sizeof(Row)];
  Layout *placed = new (buffer) Row;
  sink = static_cast<Column *>(hide(placed))->height; // bad-cast
  sink = static_cast<Column *>(hide(placed))->area(); // bad-cast
  Both both;
  sink = static_cast<Named *>(hide<void>(&both))->name.empty(); // bad-cast
  try {
    throw Row();
  } catch (Layout &caught) {
    sink = static_cast<Column *>(hide(&caught))->height; // bad-cast
  }
}

static void unwound(int depth) {
  Row rows[8];
  sink = static_cast<Row *>(hide<void>(rows + depth % 8))->width;
  if (depth > 0) unwound(depth - 1);
  throw std::runtime_error("up");
}

static void right() {
  Both both;
  sink = static_cast<Both *>(hide<Named>(&both))->width;
  Diamond diamond;
  sink = static_cast<Layout *>(hide<void>(static_cast<Layout *>(&diamond)))->margin;
  sink = static_cast<Diamond *>(hide<Right>(&diamond))->left + dynamic_cast<Right *>(hide<Layout>(&diamond))->right;

  Layout *reused = new Row;
  reused->~Layout();
  reused = new (reused) Column;
  sink = static_cast<Column *>(hide(reused))->height;
  delete reused;

  try {
    unwound(20);
  } catch (const std::exception &e) {
    std::ostringstream text;
    text << e.what() << 1.5;
    std::puts(text.str().c_str());
  }

  std::variant<int, Row, std::string, Column> v = Row();
  v = std::string(50, 'x');
  v = Column();
  auto copy = v;
  sink = std::get<Column>(copy).height;
  std::optional<std::string> maybe = "text";
  sink = static_cast<std::optional<std::string> *>(hide<void>(&maybe))->value().size();

  double real = 1;
  long whole = 2;
  std::function<long()> f = [real] { return long(real); }, g = [whole] { return whole; };
  std::swap(f, g);
  sink = f() + g();
  std::any a = 1.5, b = std::string(50, 'x');
  a.swap(b);
  sink = std::any_cast<double>(b) + std::any_cast<std::string &>(a).size();

  std::map<std::string, Row> tree = {{"a", {}}, {"b", {}}};
  std::unordered_map<int, std::vector<double>> table;
  std::list<Column> list(3);
  std::deque<std::string> queue(40, "x");
  for (int i = 0; i < 50; i++) table[i % 20].push_back(i);
  for (auto &[key, row] : tree) sink = row.width + key.size() + list.back().height + queue[33].size();
  tree.erase("a");
}

int main() {
  right();
  wrong();
}
