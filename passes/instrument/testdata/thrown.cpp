// A conflict in a handler is found, and the frames that were unwound leave no types behind.
#include <cstdio>
#include <string>
#define KEEP __attribute__((noinline))

KEEP static void put(double *p, int n) { *p = n; }
KEEP static long misread(long *p) { return *p > 0; } // conflict
KEEP static long read(long *p) { return *p > 1; }
KEEP static void fail(double *kept, int n) {
  double local[8];
  for (double &d : local) put(&d, n);
  put(kept, local[n]);
  throw std::string("no");
}
KEEP static long later() {
  long local[8] = {};
  return read(local + 3);
}

int main(int argc, char **) {
  double *kept = new double;
  try {
    fail(kept, argc);
  } catch (const std::string &why) {
    std::printf("%s %ld\n", why.c_str(), misread(reinterpret_cast<long *>(kept)) + later());
  }
}
