void keep(void *);

static inline void helper(void) {
  long scratch;
  keep(&scratch);
}
