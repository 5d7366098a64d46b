/* The wrong struct comes back from a thread, from a key, and from an array that copies its items. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef FIXED
#define PICK(wrong, right) right
#else
#define PICK(wrong, right) wrong
#endif
struct point { int id; double weight; };
struct label { char *text; long length; };
struct array { char *bytes; size_t size, count; };
static pthread_key_t key;
static void add(struct array *a, const void *item) { memcpy(a->bytes + a->size * a->count++, item, a->size); }
static void *at(struct array *a, size_t i) { return a->bytes + i * a->size; }
static void *produce(void *unused) {
  struct PICK(label, point) *made = calloc(1, sizeof *made);
  return made;
}
int main(void) {
  struct point point = {0};
  struct label label = {"l"};
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, produce, NULL);
  pthread_join(thread, &result);
  printf("%g\n", ((struct point *)result)->weight); // BUG
  pthread_setspecific(key, &PICK(label, point));
  printf("%d\n", ((struct point *)pthread_getspecific(key))->id); // BUG
  struct array points = {malloc(64), sizeof point}, labels = {malloc(64), sizeof label};
  add(&points, &point);
  add(&labels, &label);
  printf("%ld\n", ((struct label *)at(&labels, 0))->length);
  printf("%g\n", ((struct point *)at(&PICK(labels, points), 0))->weight); // BUG
}
