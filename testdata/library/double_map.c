/* A file is mapped twice. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include "../markers.h"

int main(int argc, char **argv) {
  int fd = fileno(tmpfile()); ftruncate(fd, 4096);
  volatile int *a = mmap(0, 4096, 3, MAP_SHARED, fd, 0); volatile float *b = mmap(0, 4096, 3, MAP_SHARED, fd, 0);
  *a = argc; printf("%g", *b);
  TYPEUNSAFE((void *)a);
}
