package generate

import (
	"fmt"
	"maps"
	"strconv"
)

// move moves the payload in one slot, with others. It returns the object that has the payload then.
func (w *writer) move(f *function, o *object, slot path) *object {
	array, inArray := w.enclosing(o.typ, slot, func(t *cType) bool { return t.length > 1 })
	switch {
	case inArray && w.tries(MemberMove, 1):
		w.shift(f, o, array, slot[len(array)])
		return o
	case w.tries(SpanCopy, 1):
		return w.copySpan(f, o, slot)
	case !isFlexible(o.typ) && !w.oneIn(3):
		return w.copyByValue(f, o)
	case w.oneIn(2):
		return w.copyPart(f, o, slot[:w.random.IntN(len(slot)+1)])
	}
	return o
}

// enclosing picks a part of a t that holds a slot and passes a test.
func (w *writer) enclosing(t *cType, slot path, test func(*cType) bool) (path, bool) {
	var found []path
	for n := range slot {
		if part, _ := t.follow(slot[:n]); test(part) {
			found = append(found, slot[:n])
		}
	}
	if len(found) == 0 {
		return nil, false
	}
	return pick(w, found...), true
}

// noteCopy records that size bytes went from an offset in one object to an offset in another.
func noteCopy(to *object, toOffset int, from *object, fromOffset, size int) {
	before := maps.Clone(from.payloads)
	maps.DeleteFunc(to.payloads, func(offset int, _ *payload) bool {
		return toOffset <= offset && offset < toOffset+size
	})
	for offset, p := range before {
		if fromOffset <= offset && offset < fromOffset+size {
			to.payloads[offset-fromOffset+toOffset] = p
		}
	}
}

// shift moves a run of elements that starts at index to another place in the same array.
func (w *writer) shift(f *function, o *object, array path, index int) {
	t, offset := o.typ.follow(array)
	target := (index + w.between(1, t.length-1)) % t.length
	if index > 0 && w.oneIn(2) {
		target = 0 // as when a queue drops its first elements
	}
	count := w.between(1, t.length-max(index, target))
	size := t.element.size
	w.visit(f, o.place, array, errand{"void", func(f *function, at place) string {
		if !t.element.isArray() && w.oneIn(4) {
			w.shiftInLoop(f, at, target, index, count)
			return ""
		}
		to := w.plus(f, at.address, target)
		from := w.plus(f, at.address, index)
		w.copyBytes(f, overlappingCopies, to, from, fmt.Sprintf("%s * %d", w.number(f, count), size))
		return ""
	}})
	noteCopy(o, offset+target*size, o, offset+index*size, count*size)
}

// shiftInLoop assigns one element after the other, in the order that overwrites none too early.
func (w *writer) shiftInLoop(f *function, array place, to, from, count int) {
	loop := "for (long i = 0; i < (long)%s; i++) %s = %s;"
	if to > from {
		loop = "for (long i = %s; i-- > 0;) %s = %s;"
	}
	target := array.element("i + " + w.number(f, to))
	source := array.element("i + " + w.number(f, from))
	f.add(loop, w.number(f, count), target.lvalue(), source.lvalue())
}

// plus returns an expression for a pointer plus n. Real code often leaves out a zero.
func (w *writer) plus(f *function, pointer string, n int) string {
	if n == 0 && !w.oneIn(4) {
		return pointer
	}
	return fmt.Sprintf("%s + %s", pointer, w.number(f, n))
}

// copyPart copies one part of an object to the same part of a new one.
func (w *writer) copyPart(f *function, from *object, part path) *object {
	to := w.newObject(f, from.typ)
	t, offset := from.typ.follow(part)
	w.visitBoth(f, to, from, part, func(f *function, to, from place) {
		w.copyBytes(f, disjointCopies, to.address, from.address, w.number(f, t.size))
	})
	noteCopy(to, offset, from, offset, t.size)
	return to
}

// copySpan copies a struct from one member to its end. The length is a constant, which shows
// that the copy leaves that member.
func (w *writer) copySpan(f *function, from *object, slot path) *object {
	to := w.newObject(f, from.typ)
	part, _ := w.enclosing(from.typ, slot, func(t *cType) bool { return !t.isArray() && !t.union })
	t, offset := from.typ.follow(part)
	first := w.between(0, slot[len(part)])
	skipped := t.members[first].offset
	w.visitBoth(f, to, from, part, func(f *function, to, from place) {
		w.touchNeighbour(f, from)
		w.copyBytes(f, disjointCopies, to.member(first).address, from.member(first).address, strconv.Itoa(t.size-skipped))
	})
	noteCopy(to, offset+skipped, from, offset+skipped, t.size-skipped)
	return to
}

// visitBoth finds the same part of two objects, by two routes that end in one function.
func (w *writer) visitBoth(f *function, to, from *object, part path, do func(f *function, to, from place)) {
	target := w.addressOf(f, to.place, part)
	w.visit(f, from.place, part, errand{"void", func(inner *function, source place) string {
		address := w.handDown(inner, value{f, target.typ.pointer(), target.address})
		do(inner, place{target.typ, address}, source)
		return ""
	}})
}

func (w *writer) copyBytes(f *function, table []snippet, to, from, size string) {
	w.expand(f, w.choose(table), "$TO", to, "$FROM", from, "$SIZE", size)
}

// Each of these moves $SIZE bytes from $FROM to $TO. The two may overlap.
var overlappingCopies = []snippet{
	{code: []string{"memmove($TO, $FROM, $SIZE);"}},
	{
		top:  []string{"KEEP void shared_move(void *to, const void *from, size_t n) { memmove(to, from, n); }"},
		code: []string{"shared_move($TO, $FROM, $SIZE);"},
	},
	{
		top: []string{
			"KEEP void @inner(void *to, const void *from, size_t n) { memmove(to, from, n); }",
			"KEEP void @outer(const void *from, size_t n, void *to) { if (n) @inner(to, from, n); seen++; }",
		},
		code: []string{"@outer($FROM, $SIZE, $TO);"},
	},
	{
		top: []string{`KEEP void shared_move_bytes(char *to, const char *from, size_t n) {
  if ((uintptr_t)to < (uintptr_t)from) while (n--) *to++ = *from++;
  else while (n--) to[n] = from[n];
}`},
		code: []string{"shared_move_bytes((char *)($TO), (char *)($FROM), $SIZE);"},
	},
	{
		code: []string{"void *@buffer = malloc($SIZE);", "memcpy(@buffer, $FROM, $SIZE);", "memcpy($TO, @buffer, $SIZE);"},
	},
}

// These do the same, but some only if the two do not overlap.
var disjointCopies = append([]snippet{
	{code: []string{"memcpy($TO, $FROM, $SIZE);"}},
	{
		top: []string{
			"typedef unsigned long __attribute__((may_alias, aligned(1))) shared_word;",
			`KEEP void shared_copy_words(char *to, const char *from, size_t n) {
  for (; n >= 8; n -= 8, to += 8, from += 8) *(shared_word *)to = *(const shared_word *)from;
  while (n--) *to++ = *from++;
}`,
		},
		code: []string{"shared_copy_words((char *)($TO), (char *)($FROM), $SIZE);"},
	},
	{
		top:  []string{"KEEP void shared_copy_range(char *from, char *end, char *to) { memcpy(to, from, end - from); }"},
		code: []string{"shared_copy_range((char *)($FROM), (char *)($FROM) + $SIZE, (char *)($TO));"},
	},
}, overlappingCopies...)

// copyByValue copies a whole object as a value of its type.
func (w *writer) copyByValue(f *function, from *object) *object {
	t := from.typ
	to := w.newObject(f, t)
	w.expand(f, w.choose(valueCopies), "$TO", to.lvalue(), "$FROM", from.lvalue(), "$T", t.name)
	noteCopy(to, 0, from, 0, t.size)
	return to
}

// A value copy assigns the lvalue $FROM to the lvalue $TO. Both have the type $T.
var valueCopies = []snippet{
	{code: []string{"$TO = $FROM;"}},
	{
		top:  []string{"KEEP $T @relay($T value) { seen++; return value; }"},
		code: []string{"$TO = @relay($FROM);"},
	},
	{
		code: []string{
			"$T *@block = ($T *)malloc(sizeof($T));", "*@block = $FROM;",
			"@block = ($T *)realloc(@block, 40 * sizeof($T));", "$TO = *@block;",
		},
	},
	{
		idiom:   Container,
		headers: "unordered_set",
		top: []string{
			"struct @hash { long seed, factor; size_t operator()(int k) const { return k * factor + seed; } };",
			"struct @equal { $T state, *out; KEEP bool operator()(int a, int b) const { *out = state; return a == b; } };",
		},
		code: []string{
			"std::unordered_set<int, @hash, @equal> @set(4, @hash{1, 3}, @equal{$FROM, &$TO});",
			"@set.insert(int(one));", "@set.insert(int(one));",
		},
	},
	{
		idiom:   Container,
		headers: "unordered_map",
		top:     []string{"struct @hash { $T *out, state; KEEP size_t operator()(int k) const { *out = state; return k; } };"},
		code:    []string{"std::unordered_map<int, long, @hash> @map(4, @hash{&$TO, $FROM});", "@map[int(one)]++;"},
	},
	{
		idiom:   Container,
		headers: "set",
		top: []string{
			"struct @less { $T state, *out; KEEP bool operator()(int a, int b) const { *out = state; return a < b; } };",
		},
		code: []string{"std::set<int, @less> @set(@less{$FROM, &$TO});", "@set.insert(int(one));", "@set.insert(2);"},
	},
	{
		idiom:   Container,
		headers: "vector",
		code: []string{
			"std::vector<$T> @all(one, $FROM);", "@all.insert(@all.begin(), $T{});", "$TO = @all.back();",
		},
	},
	{
		idiom:   Container,
		headers: "deque",
		code:    []string{"std::deque<$T> @all(one);", "@all.push_front($FROM);", "$TO = @all[never];"},
	},
	{
		idiom:   Container,
		headers: "functional",
		code: []string{
			"std::function<$T()> @get = [state = $FROM] { return state; };", "auto @again = @get;", "$TO = @again();",
		},
	},
	{
		idiom:   Container,
		headers: "any",
		code:    []string{"std::any @box = $FROM;", "$TO = std::any_cast<$T>(@box);"},
	},
	{
		idiom: Class,
		top:   []string{"struct @error : $T { long code; };", "KEEP void @raise($T &value) { throw @error{value, 1}; }"},
		code:  []string{"try { @raise($FROM); } catch ($T &caught) { $TO = caught; }"},
	},
}
