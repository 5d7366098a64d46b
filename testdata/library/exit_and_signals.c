/* Exit handlers and signal handlers run, though nothing calls them. */
#include <signal.h>
#include <stdlib.h>
#include "../markers.h"

static int x, y, punned, *volatile noted;
static void at_end(void) { USE(float, &punned); }
static void with_argument(int status, void *p) { MAYALIAS(p, &y); }
static void on_signal(int n, siginfo_t *info, void *context) { noted = &x; TYPEUNSAFE(context); }
static void plain(int n) {}
int main(void) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, old;
  atexit(at_end);
  on_exit(with_argument, &y);
  sigaction(SIGUSR1, &action, 0);
  raise(SIGUSR1);
  sigaction(SIGUSR1, 0, &old);
  signal(SIGUSR2, plain);
  USE(int, &punned);
  MAYALIAS(noted, &x);
  MAYALIAS(old.sa_sigaction, on_signal);
  MAYALIAS(signal(SIGUSR2, SIG_DFL), plain);
  TYPEUNSAFE(&punned);
}
