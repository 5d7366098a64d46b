/* Memory of the library's is safe only where a model gives it a type. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include "../markers.h"
int main(void) {
  FILE *file = tmpfile();
  DIR *directory = opendir(".");
  int number;
  if (!file || !directory) return 0;
  memcpy(&number, (char *)file + 112, ANY(0) + sizeof number);
  USE(int, &number);
  TYPEUNSAFE(&number);
  TYPEUNSAFE(directory);
}
