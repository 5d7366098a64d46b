/* An address goes through a pipe, an event counter and an epoll set. */
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include "../markers.h"

int main(void) {
  int x = 0, y, z, ends[2], *sent = &x, *got;
  pipe(ends);
  write(ends[1], &sent, sizeof sent);
  struct epoll_event wanted = {EPOLLIN, {.ptr = &y}}, ready;
  int set = epoll_create1(0), counter = eventfd(0, 0);
  epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &wanted);
  epoll_wait(set, &ready, 1, 0);
  MAYALIAS(ready.data.ptr, &y);
  read(ends[0], &got, sizeof got);
  MAYALIAS(got, &x);
  USE(int, &x), USE(float, got);
  TYPEUNSAFE(&x);
  eventfd_t value;
  eventfd_write(counter, (eventfd_t)&z);
  eventfd_read(counter, &value);
  MAYALIAS((void *)value, &z);
}
