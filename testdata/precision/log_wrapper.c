/* A printf-style logging wrapper is given a member string. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "../markers.h"
#include <stdarg.h>
struct user { int id; char name[16]; double *scores; };
KEEP void say(const char *f, ...) { va_list ap; va_start(ap, f); vprintf(f, ap); va_end(ap); }
int main(int argc, char **argv) { struct user *u = calloc(1, sizeof *u); u->scores = calloc(4, 8); u->scores[0] = argc; say("%s", u->name); TYPESAFE(u->scores); }
