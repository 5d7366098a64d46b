/* A thread gets its argument, and its result comes back through a join. */
#include <pthread.h>
#include "../markers.h"

struct job { pthread_mutex_t lock; int *in, *out; };
static int early;
static void *work(void *p) {
  struct job *j = p;
  pthread_mutex_lock(&j->lock);
  j->out = j->in;
  pthread_mutex_unlock(&j->lock);
  return j->in;
}
static void *leave(void *p) { pthread_exit(&early); }
KEEP void *await(pthread_t t) { void *result; pthread_join(t, &result); return result; }
int main(void) {
  int x, apart;
  struct job j = {PTHREAD_MUTEX_INITIALIZER, &x};
  pthread_t a, b;
  pthread_create(&a, 0, work, &j), pthread_create(&b, 0, leave, 0);
  MAYALIAS(await(a), &x);
  MAYALIAS(await(b), &early);
  MAYALIAS(j.out, &x);
  NOALIAS(j.out, &apart);
  TYPESAFE(&j);
}
