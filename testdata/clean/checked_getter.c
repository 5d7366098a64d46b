/* Correct: a getter hands out an item only as the kind that it was stored as. One kind is never asked for. */
#include <stdio.h>
#include <string.h>
enum kind { POINT, LABEL };
struct point { int x, y; };
struct label { char *text; };
struct box { enum kind kind; void *item; };
static struct box boxes[2];
static int used;
static void put(enum kind kind, void *item) { boxes[used++] = (struct box){kind, item}; }
static void *get(struct box *box, enum kind wanted) {
  if (box->kind != wanted) return NULL;
  return box->item;
}
int main(void) {
  struct point point = {1, 2};
  struct label label = {"l"};
  put(POINT, &point);
  put(LABEL, &label);
  for (int i = 0; i < used; i++) {
    struct point *found = get(&boxes[i], POINT);
    if (found) printf("%d\n", found->y);
  }
}
