/* Each line with "label:" has a finding with that label, and no finding is without one. */
struct point { int x, y; };
struct size { int width, height; };
struct node { double weight; };

__attribute__((noinline)) static void widen(long long *n) { *n += 1; }
__attribute__((noinline)) static int area(void *p) { return ((struct size *)p)->width; } // label: strict-aliasing
__attribute__((noinline)) static void clear(struct node **slot) { *slot = 0; }

int main(int argc, char **argv) {
  long count = argc;
  struct point point = {argc, 2}, *pointer = &point;
  widen((long long *)&count);      // label: strict-aliasing
  clear((struct node **)&pointer); // label: strict-aliasing
  return area(&point) + count + !pointer;
}
