/* The notation is that of wording.c. */
struct Counted { virtual int references() { return count; } int count = 1; };
struct Named { virtual int name() { return id; } int id = 2; };
struct Timer : Counted, Named {};

static int name_of(void *context) {
  // bad-cast: 'context' is used as 'Named *', but points to 'Timer', whose 'Named' is at byte 16
  return static_cast<Named *>(context)->name();
}
int main() {
  Timer timer;
  return name_of(&timer);
}
