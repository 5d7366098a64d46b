/* Mappings of no file are objects of their own. */
#include <sys/mman.h>
#include "../markers.h"

int main(void) {
  void *a = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void *b = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  USE(int, a), USE(float, b);
  NOALIAS(a, b);
  TYPESAFE(a);
}
