/* Inline assembly names a function and a variable. */
#include <stdio.h>
#include "../markers.h"

int counter; int *noted;
void handler(void) { *(float *)&counter = 1.5f; noted = &counter; }
int main(int argc, char **argv) {
  counter = argc;
  __asm__ volatile("sub $128, %%rsp; call handler; add $128, %%rsp" ::: "memory", "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0");
  MAYALIAS(noted, &counter);
  printf("%d", counter + 1);
  TYPEUNSAFE(&counter);
}
