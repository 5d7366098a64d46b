/* A variable that is defined elsewhere is outside memory. */
#include "../markers.h"

extern int *mailbox;
int *collect(void);
#ifdef UNSEEN
int *mailbox;
int *collect(void) { return mailbox; }
#endif
int main(void) {
  int x;
  mailbox = &x;
  MAYALIAS(collect(), &x);
  TYPEUNSAFE(&x);
  TYPEUNSAFE(&mailbox);
}
