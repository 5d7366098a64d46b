#include "custom.h"
#include <stdio.h>

static struct region regions[64];
static int used;

void watch(size_t size, void *p) { regions[used++] = (struct region){p, size}; }
int watch_checked(size_t size, void *p) { return watch(size, p), 0; }

void forget(void *p) {
  for (int i = 0; i < used; i++)
    if (regions[i].base == p) regions[i] = regions[--used];
}

int region_of(const void *p, struct region *found) {
  for (int i = 0; i < used; i++)
    if (regions[i].base <= (char *)p && (char *)p < regions[i].base + regions[i].size) return *found = regions[i], printf("size %zu\n", found->size);
  return puts("unknown"), 0;
}

void *base_of(const void *p) {
  struct region found = {0};
  return region_of(p, &found), found.base;
}
