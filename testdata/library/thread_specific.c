/* A value that is stored under a key comes back, and goes to the key's destructor. */
#include <pthread.h>
#include "../markers.h"

static pthread_key_t key;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static int x;
static void drop(void *p) { MAYALIAS(p, &x); }
static void create(void) { pthread_key_create(&key, drop); }
KEEP void *get(void) { return pthread_getspecific(key); }
static void *work(void *p) {
  pthread_once(&once, create);
  pthread_setspecific(key, p);
  MAYALIAS(get(), &x);
  return 0;
}
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, work, &x);
  pthread_join(t, 0);
}
