// A stream hands what is written to it to the program's own buffer class.
#include <ostream>
#include "../markers.h"

static const char *volatile written;
struct Sink : std::streambuf {
  std::streamsize xsputn(const char *s, std::streamsize n) override { written = s; USE(char, s); return n; }
};
int main() {
  Sink sink;
  std::ostream out(&sink);
  double value = one;
  out.write(reinterpret_cast<char *>(&value), sizeof value);
  MAYALIAS(written, &value);
  TYPEUNSAFE(&value);
}
