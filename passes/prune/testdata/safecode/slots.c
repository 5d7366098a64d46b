// A pool answers for an object that fills one of its slots.
#include "safecode.h"

struct node { long key, value; };
static Pool nodes, others, varied;

int main(int argc, char **argv) {
  poolinit(&nodes, sizeof(struct node));
  poolinit(&others, sizeof(struct node));
  poolinit(&varied, 8 * argc);

  volatile struct node *safe = poolalloc(&nodes, 16);
  pool_register(&nodes, (void *)safe, 16);        // want type-safe
  poolcheckui(&nodes, (void *)safe, 17);          // want complete
  boundscheck(&nodes, (void *)safe, (void *)&safe->value);
  safe->key = safe->value = 1;
  pool_unregister(&nodes, (void *)safe);          // want not-registered

  volatile char *indexed = poolalloc(&nodes, 16);
  pool_register(&nodes, (void *)indexed, 16);     // want singleton
  poolcheck(&nodes, (void *)indexed, 16);
  indexed[argc] = 1;

  struct node *inside = poolalloc(&nodes, 16), *pair = poolalloc(&nodes, 32), *moved = poolalloc(&nodes, 16);
  char *part = poolalloc(&nodes, 8), *string = poolalloc(&nodes, 16), *unsized = poolalloc(&varied, 16), *plain = malloc(16);
  pool_register(&nodes, inside, 16);              // want looked-up
  pool_register(&nodes, pair, 32);                // want looked-up
  pool_register(&others, moved, 16);              // want looked-up
  pool_register(&nodes, part, 8);                 // want looked-up
  pool_register(&nodes, string, 16);              // want looked-up
  pool_register(&varied, unsized, 16);            // want looked-up
  pool_register(&nodes, plain, 16);               // want looked-up
  poolcheck(&nodes, &inside->value, 8);
  poolcheck(&nodes, pair, 32);
  poolcheck(&others, moved, 16);
  poolcheckui(&varied, moved, 16);                // want incomplete
  poolcheck(&nodes, part, 16);
  *string = 0, poolcheckstr(&nodes, string);
  poolcheck(&varied, unsized, 16);
  poolcheck(&nodes, plain, 16);
  return 0;
}
