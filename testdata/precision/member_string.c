/* A string is copied into a member array. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "../markers.h"
struct user { int id; char name[16]; double score; };
int main(int argc, char **argv) { struct user *u = calloc(1, sizeof *u); u->id = argc; u->score = argc; strcpy(u->name, argc > 5 ? argv[1] : "x"); printf("%g", u->score + 1); TYPESAFE(u); }
