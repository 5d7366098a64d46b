// A tracker that only custom.tracker describes.
#include <stdlib.h>

struct region { char *base; size_t size; };

void watch(size_t size, void *), forget(void *);
int watch_checked(size_t size, void *);
void *base_of(const void *);
int region_of(const void *, struct region *);
