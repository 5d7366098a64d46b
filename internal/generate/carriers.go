package generate

// carryPlace returns the same place, through a pointer that has been carried about.
func (w *writer) carryPlace(f *function, at place) place {
	return place{at.typ, w.carry(f, at.typ.pointer(), at.address)}
}

// carry sends a pointer on a journey, and returns the variable in which it arrives unchanged.
func (w *writer) carry(f *function, typ, pointer string) string {
	arrived := w.expand(f, w.choose(carriers), "$P", "(void *)"+pointer)
	return w.variable(f, typ, "("+typ+")("+arrived+")")
}

// A carrier's result is the address $P, as a pointer or an integer.
var carriers = []snippet{
	{result: "$P"},
	{
		top:    []string{"KEEP void *shared_same(void *p) { seen++; return p; }"},
		result: "shared_same($P)",
	},
	{
		top:    []string{"void *@kept;", "KEEP void *@fetch(void) { return @kept; }"},
		code:   []string{"@kept = $P;"},
		result: "@fetch()",
	},
	{
		top:    []string{"KEEP void shared_give(void **to, void *p) { *to = p; }"},
		code:   []string{"void *@out;", "shared_give(&@out, $P);"},
		result: "@out",
	},
	{
		top: []string{
			"typedef struct { long n; void *p; } shared_pair;",
			"KEEP shared_pair shared_wrap(void *p) { shared_pair r = {one, p}; return r; }",
		},
		result: "shared_wrap($P).p",
	},
	{
		headers: "stdarg.h",
		top: []string{`KEEP void *shared_last(int n, ...) {
  va_list list; va_start(list, n); void *p = 0;
  while (n--) p = va_arg(list, void *);
  va_end(list); return p;
}`},
		result: "shared_last(2, (void *)0, $P)",
	},
	{
		top:    []string{"static void *@cell;"},
		code:   []string{"__atomic_store_n(&@cell, $P, __ATOMIC_SEQ_CST);"},
		result: "__atomic_exchange_n(&@cell, (void *)0, __ATOMIC_SEQ_CST)",
	},
	{result: "one ? $P : (void *)0"},
	{
		top: []string{
			"typedef struct { long key; void *p; } shared_entry;",
			"static int shared_order(const void *a, const void *b) { return *(long *)a - *(long *)b; }",
		},
		code:   []string{"shared_entry @all[2] = {{2, $P}, {1, 0}};", "qsort(@all, 2, sizeof *@all, shared_order);"},
		result: "@all[1].p",
	},
	{
		top: []string{
			"typedef struct shared_link { struct shared_link *next; void *p; } shared_link;",
			"KEEP void *shared_tail(shared_link *l) { while (l->next) l = l->next; return l->p; }",
		},
		code:   []string{"shared_link @second = {0, $P}, @first = {&@second, 0};"},
		result: "shared_tail(&@first)",
	},

	{
		idiom:  Integer,
		top:    []string{"KEEP uintptr_t shared_tag(void *p) { return (uintptr_t)p | (uintptr_t)one << 60; }"},
		result: "shared_tag($P) << 8 >> 8",
	},
	{
		idiom:  Integer,
		top:    []string{"KEEP uintptr_t shared_mix(uintptr_t a, uintptr_t b) { return a ^ b; }", "long @key;"},
		result: "shared_mix(shared_mix((uintptr_t)$P, (uintptr_t)&@key), (uintptr_t)&@key)",
	},
	{ // A pointer into an old block is moved to the new one.
		idiom: Integer,
		top: []string{
			"KEEP void *shared_rebase(void *p, uintptr_t from, uintptr_t to) { return (void *)((uintptr_t)p - from + to); }",
			"long @old[2];",
		},
		result: "shared_rebase(@old, (uintptr_t)@old, (uintptr_t)$P)",
	},
	{ // The same, by a distance that is computed once.
		idiom: Integer,
		top: []string{
			"KEEP intptr_t shared_distance(void *from, void *to) { return (intptr_t)to - (intptr_t)from; }",
			"KEEP void *shared_shift(void *p, intptr_t by) { return (void *)((intptr_t)p + by); }",
			"long @old[2];",
		},
		result: "shared_shift(@old, shared_distance(@old, $P))",
	},
	{ // A pointer field holds an offset until a loader adds the base.
		idiom:  Integer,
		top:    []string{"KEEP void shared_swizzle(void **p, uintptr_t base) { *p = (void *)((uintptr_t)*p + base); }"},
		code:   []string{"void *@field = (void *)(uintptr_t)never;", "shared_swizzle(&@field, (uintptr_t)$P);"},
		result: "@field",
	},
	{ // A field holds the distance from itself.
		idiom: Integer,
		top: []string{
			"KEEP void shared_aim(intptr_t *field, void *p) { *field = (intptr_t)p - (intptr_t)field; }",
			"KEEP void *shared_target(intptr_t *field) { return (void *)((intptr_t)field + *field); }",
		},
		code:   []string{"intptr_t @field;", "shared_aim(&@field, $P);"},
		result: "shared_target(&@field)",
	},
	{
		idiom:  Integer,
		top:    []string{"KEEP void *shared_join(uintptr_t page, uintptr_t rest) { return (void *)(page + rest); }"},
		result: "shared_join((uintptr_t)$P & ~(uintptr_t)4095, (uintptr_t)$P & 4095)",
	},
	{
		idiom:  Integer,
		top:    []string{"struct { uint32_t low, high; } volatile @halves;"},
		code:   []string{"@halves.low = (uintptr_t)$P;", "@halves.high = (uintptr_t)$P >> 32;"},
		result: "(uintptr_t)@halves.high << 32 | @halves.low",
	},
	{
		idiom:  NullOffset,
		top:    []string{"KEEP uintptr_t shared_from_null(void *p) { return (char *)p - (char *)0; }"},
		result: "shared_from_null($P)",
	},

	{
		idiom: Encoded,
		top: []string{
			`KEEP void shared_pack(char *s, void *p) {
  for (int i = 0; i < 16; i++) s[i] = "0123456789abcdef"[(uintptr_t)p >> (60 - 4 * i) & 15];
  s[16] = 0;
}`,
		},
		code:   []string{"char @text[17];", "shared_pack(@text, $P);"},
		result: "strtoull(@text, 0, 16)",
	},
	{
		idiom:   Encoded,
		headers: "stdio.h",
		code:    []string{"char @text[32];", "void *@read;", `snprintf(@text, 32, "%p", $P);`, `sscanf(@text, "%p", &@read);`},
		result:  "@read",
	},
	{
		idiom:  Encoded,
		code:   []string{"ldiv_t @parts = ldiv((long)$P, 4096);"},
		result: "@parts.quot * 4096 + @parts.rem",
	},
	{
		idiom:   Encoded,
		headers: "unistd.h",
		code: []string{
			"int @ends[2];", "void *@sent = $P, *@got;",
			"if (pipe(@ends) || write(@ends[1], &@sent, 8) != 8 || read(@ends[0], &@got, 8) != 8) abort();",
		},
		result: "@got",
	},
	{
		idiom:  Encoded,
		code:   []string{"void *@hidden = $P;", `__asm__("" : "+r"(@hidden));`},
		result: "@hidden",
	},

	{
		idiom:   Container,
		headers: "vector",
		code:    []string{"std::vector<void *> @all(one);", "@all.push_back($P);", "@all.erase(@all.begin());"},
		result:  "@all.front()",
	},
	{
		idiom:   Container,
		headers: "map",
		code:    []string{"std::map<int, void *> @all{{0, nullptr}};", "@all[int(one)] = $P;"},
		result:  "@all.rbegin()->second",
	},
	{
		idiom:   Container,
		headers: "string",
		code: []string{
			"void *@sent = $P, *@got;", "std::string @bytes((char *)&@sent, 8);",
			"@bytes.append(never * 40, 'x');", "memcpy(&@got, @bytes.data(), 8);",
		},
		result: "@got",
	},
	{
		idiom:  Class,
		top:    []string{"KEEP void shared_raise(void *p) { throw p; }"},
		code:   []string{"void *@caught = 0;", "try { shared_raise($P); } catch (void *p) { @caught = p; }"},
		result: "@caught",
	},
}
