/* A variant of a string and a plain struct; a member of the struct is passed on. */
// flags: -std=c++17
#include <stddef.h>
#include <string>
#include <variant>
#include "../markers.h"

struct Span { long line, column; int *target; };
struct Rec { long a, b; Span span; };
int x;
KEEP void aim(Span &s) { s.target = &x; }
KEEP size_t visit(std::variant<std::string, Rec> &v) { if (auto *s = std::get_if<std::string>(&v)) return s->size(); aim(std::get<Rec>(v).span); return 0; }
int main(int argc, char **) { std::variant<std::string, Rec> v = Rec{}; visit(v); MAYALIAS(std::get<Rec>(v).span.target, &x); }
