// The wrong class travels through void *: in a vector, a lambda, a C callback and under a tag.
#include <cstdio>
#include <functional>
#include <vector>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct Window { int width = 1, height = 2; int area() const { return width * height; } };
struct Sound { float volume = 1; const char *file = ""; };
struct Named { const char *name = "n"; };
struct Counted { long count = 1; };
struct Both : Named, Counted {};
enum class Kind { Number, Word };
struct Token { explicit Token(Kind k) : kind(k) {} Kind kind; };
struct Number : Token { Number() : Token(Kind::Number) {} double value = 1; };
struct Word : Token { Word() : Token(Kind::Word) {} const char *text = "w"; };
class Button {
  void (*callback)(void *) = nullptr;
  void *user = nullptr;
public:
  void onClick(void (*f)(void *), void *p) { callback = f; user = p; }
  void click() { callback(user); }
};
static long count(void *p) { return static_cast<Counted *>(p)->count; } // BUG
static double weigh(const Token *t) {
  if (t->kind == Kind::PICK(Word, Number)) return static_cast<const Number *>(t)->value; // BUG
  return 0;
}
int main() {
  Window window;
  Sound sound;
  Both both;
  Number number;
  Word word;
  std::vector<void *> windows, sounds;
  windows.push_back(&window);
  sounds.push_back(&sound);
  windows.push_back(&PICK(sound, window));
  for (void *p : windows) std::printf("%d\n", static_cast<Window *>(p)->height); // BUG
  for (void *p : sounds) std::printf("%g\n", static_cast<Sound *>(p)->volume);
  Button play, resize;
  play.onClick([](void *p) { std::puts(static_cast<Sound *>(p)->file); }, &PICK(window, sound)); // BUG
  resize.onClick([](void *p) { static_cast<Window *>(p)->width++; }, &window);
  play.click();
  resize.click();
  void *held = &PICK(window, sound);
  std::function<float()> later = [held] { return static_cast<Sound *>(held)->volume; }; // BUG
  return count(PICK(&both, static_cast<Counted *>(&both))) + weigh(&number) + weigh(&word) + later();
}
