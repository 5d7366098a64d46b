package generate

import "strconv"

// An object is a struct of the scenario, with what the generator knows of its contents.
type object struct {
	place
	payloads map[int]*payload // by the offset of the slot
}

// newObject makes a zeroed object in f.
func (w *writer) newObject(f *function, t *cType) *object {
	table := storages
	if isFlexible(t) {
		table = allocations
	}
	address := w.expand(f, w.choose(table), "$T", t.name, "$SIZE", strconv.Itoa(t.size))
	return &object{place: place{t, address}, payloads: map[int]*payload{}}
}

// isFlexible reports whether a struct needs more room than its size in C.
func isFlexible(t *cType) bool {
	last := t.members[len(t.members)-1].typ
	return last.isArray() && last.declared != strconv.Itoa(last.length)
}

// The result of an allocation is a pointer to $SIZE bytes of zeros, of the type $T.
var allocations = []snippet{
	{code: []string{"$T *@p = ($T *)calloc(1, $SIZE);"}, result: "@p"},
	{code: []string{"$T *@p = ($T *)malloc($SIZE * one);", "memset(@p, 0, $SIZE);"}, result: "@p"},
	{
		top:    []string{"KEEP void *shared_allocate(size_t n) { void *p = calloc(n, 1); if (!p) abort(); return p; }"},
		code:   []string{"$T *@p = ($T *)shared_allocate($SIZE);"},
		result: "@p",
	},
	{
		idiom: HeaderBefore,
		top: []string{
			"typedef struct { size_t size; void *owner; char data[]; } shared_block;",
			`KEEP void *shared_behind_header(size_t n) {
  shared_block *b = (shared_block *)calloc(1, sizeof *b + n);
  b->size = n;
  return b->data;
}`,
		},
		code:   []string{"$T *@p = ($T *)shared_behind_header($SIZE);"},
		result: "@p",
	},
	{
		idiom: ByteOffset,
		top: []string{`KEEP void *shared_bump(size_t n) {
  static char *next;
  if (!next) next = (char *)calloc(1, 1 << 16);
  next += n;
  return next - n;
}`},
		code:   []string{"$T *@p = ($T *)shared_bump($SIZE);"},
		result: "@p",
	},
}

// A storage is an allocation, or a variable that has just the size of a $T.
var storages = append([]snippet{
	{code: []string{"$T @local;", "memset(&@local, 0, sizeof @local);"}, result: "&@local"},
	{code: []string{"$T @local = {};", "memset(&@local, 0, sizeof @local);"}, result: "&@local"},
	{code: []string{"$T @locals[2];", "memset(@locals, 0, sizeof @locals);"}, result: "&@locals[one]"},
	{top: []string{"$T @global;"}, result: "&@global"},
	{top: []string{"static $T @global;"}, result: "&@global"},
	{top: []string{"$T @globals[3];"}, result: "&@globals[2]"},
	{top: []string{"__thread $T @own;"}, result: "&@own"},

	{
		idiom:   Container,
		headers: "string variant",
		top: []string{`KEEP $T *@open(std::variant<std::string, $T> &v) {
  if (auto *text = std::get_if<std::string>(&v)) { seen += text->size(); return nullptr; }
  return &std::get<$T>(v);
}`},
		code:   []string{`std::variant<std::string, $T> @v = "text";`, "@open(@v);", "@v = $T{};", "$T *@p = @open(@v);"},
		result: "@p",
	},
	{
		idiom:   Container,
		headers: "map variant",
		code:    []string{"std::variant<$T, std::map<int, int>> @v;", "if (never) @v.emplace<1>()[1] = 2;"},
		result:  "&std::get<0>(@v)",
	},
	{
		idiom:   Container,
		headers: "string",
		code:    []string{"struct { std::string before; $T value; std::string after; } @s{};", `@s.before += "text";`},
		result:  "&@s.value",
	},
	{idiom: Container, headers: "vector", code: []string{"std::vector<$T> @all(2);"}, result: "&@all[one]"},
	{idiom: Container, headers: "list", code: []string{"std::list<$T> @all(2);"}, result: "&@all.back()"},
	{idiom: Container, headers: "map", code: []string{"std::map<int, $T> @all;"}, result: "&@all[3]"},
	{idiom: Container, headers: "unordered_map", code: []string{"std::unordered_map<int, $T> @all;"}, result: "&@all[3]"},
	{idiom: Container, headers: "memory", code: []string{"auto @owner = std::make_shared<$T>();"}, result: "@owner.get()"},
	{idiom: Container, headers: "optional", code: []string{"std::optional<$T> @maybe = $T{};"}, result: "&@maybe.value()"},
	{
		idiom: Class,
		top: []string{
			"struct @base { virtual ~@base() {} int id; };",
			"struct @both : @base, $T {};",
			"KEEP $T *@across(@base *b) { return dynamic_cast<$T *>(b); }",
		},
		code:   []string{"@both *@p = new @both();"},
		result: "(never + seen % 2 ? @across(@p) : static_cast<$T *>(@p))",
	},
	{
		idiom: Class,
		top: []string{
			"struct @left : virtual $T { long l; };",
			"struct @right : virtual $T { long r; virtual $T *self() { return this; } };",
			"struct @both : @left, @right { $T *self() override { return static_cast<@left *>(this); } };",
		},
		code:   []string{"@right *volatile @p = new @both();"},
		result: "@p->self()",
	},
}, allocations...)
