/* A line that says "returned" gets a note by default, and one that says "outlives" only with --all. */
int *kept;
int *direct(void) { int a = 1; return &a; } // returned
char *one_arm(int n) { char b[8]; b[0] = 0; if (n) return b + 1; return 0; } // returned
int *through_variable(void) { int c = 1; int *p = &c; return p; } // returned
int *replaced(int *other) { int d = 1; int *p = &d; if (*p < *other) *other = 1; p = other; return p; } // outlives
int *tested(int *other) { int e = 1; int *p = other ? other : &e; return p == &e ? 0 : p; } // outlives
void cleared(void) { int f = 1; kept = &f; kept = 0; } // outlives
