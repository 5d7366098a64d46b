// Objects are cast down to classes that they are not: from containers, references, smart pointers and factories.
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>
struct Animal { virtual ~Animal() = default; int age = 0; };
struct Dog : Animal { double speed = 1; int bark() const { return speed; } };
struct Cat : Animal { std::string name = "tom"; };
struct Fish : Animal { long depth = 3; virtual long dive() { return depth; } };
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
static int race(const std::vector<Animal *> &runners) {
  int total = 0;
  for (Animal *a : runners) total += static_cast<Dog *>(a)->bark(); // BUG
  return total;
}
static std::size_t name_of(Animal &a) { return static_cast<Cat &>(a).name.size(); } // BUG
static Animal *make(int kind) {
  if (kind == 0) return new Dog;
  return new Cat;
}
static long dive(Animal *a) { return static_cast<Fish *>(a)->dive(); } // BUG
int main() {
  Dog dog;
  Cat cat;
  Fish fish;
  std::vector<Animal *> runners{&dog};
  runners.push_back(&PICK(cat, dog));
  std::unique_ptr<Animal> owned = std::make_unique<PICK(Cat, Dog)>();
  double speed = static_cast<Dog *>(owned.get())->speed; // BUG
  std::shared_ptr<Animal> shared = std::make_shared<PICK(Cat, Fish)>();
  long depth = std::static_pointer_cast<Fish>(shared)->depth; // BUG
  std::map<std::string, Animal *> byName;
  byName["a"] = new PICK(Fish, Cat);
  speed += static_cast<Cat *>(byName["a"])->name.size(); // BUG
  speed += static_cast<Dog *>(make(PICK(1, 0)))->speed; // BUG
  std::printf("%d %zu %g %ld %ld\n", race(runners), name_of(cat) + name_of(PICK(dog, cat)), speed, depth, dive(&PICK(dog, fish)));
}
