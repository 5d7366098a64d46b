// What clang says about classes, and a sample of its output for other targets.
struct Base {
  virtual ~Base();
  int id;
};
struct Shared {
  int count;
};
enum class Colour : char { red };
typedef float Lanes __attribute__((vector_size(16)));

struct Derived : Base, virtual Shared {
  static int instances;
  Colour colour;
  union {
    int whole;
    char parts[2][2];
  };
  Lanes lanes;
  volatile int &outer;
  int Base::*member;
  ~Derived() override;
};

Derived::~Derived() {}

int identify(Derived *derived, ...) {
  static int calls;
  try {
    delete derived;
  } catch (Shared &shared) {
    return shared.count;
  }
  return calls += derived->id;
}
