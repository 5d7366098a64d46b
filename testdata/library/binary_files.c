/* Reading and writing a structure's bytes gives them no type. */
#include <stdio.h>
#include "../markers.h"

struct record { int id; double value; };
int main(void) {
  struct record out = {one, one}, in;
  FILE *f = tmpfile();
  fwrite(&out, sizeof out, 1, f);
  rewind(f);
  fread(&in, sizeof in, 1, f);
  USE(int, &in.id), USE(double, &in.value);
  TYPESAFE(&out);
  TYPESAFE(&in);
  fclose(f);
}
