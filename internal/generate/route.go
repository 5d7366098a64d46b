package generate

import (
	"fmt"
)

// An errand is what to do at the end of a route, in whichever function that turns out to be.
type errand struct {
	result string // the C type of what do returns
	do     func(f *function, at place) string
}

// visit goes from a place along a path, runs the errand there, and returns its result in f.
func (w *writer) visit(f *function, from place, steps path, e errand) string {
	if w.plain {
		return e.do(f, from.part(steps))
	}
	owner, found := w.enclosing(from.typ, steps, func(t *cType) bool { return !t.isArray() })
	if !found || w.oneIn(2) {
		return w.travel(f, from, steps, e)
	}

	// Most real code is like a method: it gets a struct, and finds the member itself.
	return w.passOn(f, from.part(owner), e.result, func(method *function, at place) string {
		return w.enterStruct(method, at, steps[len(owner):], e)
	})
}

// addressOf returns the place at the end of a path, found by a random route.
func (w *writer) addressOf(f *function, from place, steps path) place {
	t, _ := from.typ.follow(steps)
	giveAddress := errand{t.pointer(), func(_ *function, at place) string { return at.address }}
	return place{t, w.visit(f, from, steps, giveAddress)}
}

// travel takes the next step of a route, here or in a helper.
func (w *writer) travel(f *function, at place, steps path, e errand) string {
	switch {
	case w.oneIn(5):
		return w.passOn(f, at, e.result, func(helper *function, at place) string {
			return w.travel(helper, at, steps, e)
		})
	case w.oneIn(10):
		return w.travel(f, w.carryPlace(f, at), steps, e)
	case len(steps) == 0:
		return e.do(f, at)
	case len(steps) > 1 && w.oneIn(10):
		return w.travel(f, w.addressOf(f, at, steps[:1]), steps[1:], e)
	case at.typ.isArray():
		return w.enterArray(f, at, steps, e)
	}
	return w.enterStruct(f, at, steps, e)
}

// passOn hands a place to a new helper, as a typed pointer or as a void pointer.
func (w *writer) passOn(f *function, at place, result string, body func(*function, place) string) string {
	return w.inHelper(f, result, func(helper *function) string {
		if w.oneIn(5) {
			return body(helper, placeAt(at.typ, w.parameter(helper, "void *", at.address)))
		}
		return body(helper, place{at.typ, w.parameter(helper, at.typ.pointer(), at.address)})
	})
}

// elsewhere runs body on a place in f, or in a helper, or after the pointer has been carried about.
// That separates the code that makes a pointer from the code that uses it.
func (w *writer) elsewhere(f *function, at place, result string, body func(*function, place) string) string {
	switch {
	case w.oneIn(5):
		return body(f, at)
	case w.oneIn(4):
		return body(f, w.carryPlace(f, at))
	}
	return w.passOn(f, at, result, body)
}

// enterArray goes on from an array to the element steps[0].
func (w *writer) enterArray(f *function, array place, steps path, e errand) string {
	index := steps[0]
	if w.oneIn(4) || !w.tries(EndPointer, 1) {
		return w.travel(f, w.elementOf(f, array, index), steps[1:], e)
	}
	length := array.typ.length
	start := pick(w, length, length, w.between(index, length))
	end := place{array.typ, fmt.Sprintf("(%s + %s)", array.address, w.oftenConstant(f, start))}
	return w.elsewhere(f, end, e.result, func(f *function, end place) string {
		back := w.number(f, start-index)
		lvalue := pick(w, "(*(%s - %s))", "%s[-(long)%s]")
		element := placeOf(array.typ.element, fmt.Sprintf(lvalue, end.address, back))
		return w.travel(f, element, steps[1:], e)
	})
}

// elementOf returns an element of an array, with one of many ways to write its index.
func (w *writer) elementOf(f *function, array place, index int) place {
	t := array.typ
	switch {
	case !w.oneIn(4) && w.tries(FoldedIndex, 1):
		if index > 0 && w.oneIn(3) {
			return array.element(w.hidden(f, index-1) + " + 1")
		}
		if w.oneIn(4) {
			return array.element(fmt.Sprintf("%d - %s", t.length-1, w.hidden(f, t.length-1-index)))
		}
		back := pick(w, 1, 1, 1, 2, 3)
		return array.element(fmt.Sprintf("%s - %d", w.hidden(f, index+back), back))
	case w.tries(ByteOffset, 3):
		return placeAt(t.element, fmt.Sprintf("(char *)%s + %s", array.address, w.number(f, index*t.element.size)))
	case w.tries(Integer, 5):
		return placeAt(t.element, fmt.Sprintf("(uintptr_t)%s + %s * %d", array.address, w.number(f, index), t.element.size))
	case w.oneIn(8):
		return array.element(fmt.Sprintf("%s %% %d", w.hidden(f, index+t.length), t.length))
	case w.oneIn(7):
		cursor := w.variable(f, t.pointer(), array.address)
		f.add("for (long i = %s; i > 0; i--) { seen++; %s++; }", w.number(f, index), cursor)
		return placeOf(t.element, "(*"+cursor+")")
	}
	return array.element(w.number(f, index))
}

// enterStruct goes on from a struct or union to the member steps[0].
func (w *writer) enterStruct(f *function, at place, steps path, e errand) string {
	w.touchNeighbour(f, at)
	if !at.typ.union && (w.allowed[ContainerOf] || w.allowed[HeaderBefore]) && w.oneIn(3) {
		return w.detour(f, at, steps, e)
	}
	m := at.typ.members[steps[0]]
	if m.overrun != "" && len(steps) > 1 && !w.oneIn(3) {
		// The code that uses the short array has to show the storage behind it, so no helper comes between.
		short := placeOf(m.typ, at.dot(m.overrun))
		return w.travel(f, short.element(w.hidden(f, steps[1]+1)), steps[2:], e)
	}
	return w.travel(f, w.memberOf(f, at, steps[0]), steps[1:], e)
}

// memberOf returns a member of a struct or union, by its name or by its offset.
func (w *writer) memberOf(f *function, at place, index int) place {
	m := at.typ.members[index]
	switch {
	case !w.castLeadingMember && w.tries(ByteOffset, 4):
		return placeAt(m.typ, fmt.Sprintf("(char *)%s + %s", at.address, w.number(f, m.offset)))
	case w.tries(NullOffset, 3):
		base := pick(w, "(char *)", "(uintptr_t)") + at.address
		return placeAt(m.typ, base+" + "+nullOffset(at.typ, m))
	case m.offset == 0 && w.tries(ContainerOf, 3):
		return placeAt(m.typ, at.address)
	}
	return at.member(index)
}

// nullOffset returns the offset of a member as code older than offsetof writes it.
func nullOffset(t *cType, m member) string {
	return fmt.Sprintf("(uintptr_t)&((%s *)0)->%s", t.name, m.name)
}

// detour goes to some member of a struct, hands that on, and finds the struct again from it.
func (w *writer) detour(f *function, at place, steps path, e errand) string {
	t := at.typ
	via := w.random.IntN(len(t.members))
	m := t.members[via]
	if m.offset == 0 {
		w.castLeadingMember = true
	}
	return w.elsewhere(f, at.member(via), e.result, func(f *function, inner place) string {
		var outer string
		switch {
		case w.tries(HeaderBefore, 2):
			outer = fmt.Sprintf("(char *)%s - %s", inner.address, w.hidden(f, m.offset))
		case m.offset == 0 && w.tries(ContainerOf, 1):
			outer = inner.address
		case w.tries(NullOffset, 2):
			outer = fmt.Sprintf("(uintptr_t)%s - %s", inner.address, nullOffset(t, m))
		default:
			w.used[ContainerOf] = true
			outer = fmt.Sprintf("(char *)%s - offsetof(%s, %s)", inner.address, t.name, m.name)
		}
		return w.travel(f, placeAt(t, outer), steps, e)
	})
}

// touchNeighbour may use another member of a struct, which tells the analysis its declared type.
// An inactive member of a union is used in a branch that is never taken.
func (w *writer) touchNeighbour(f *function, at place) {
	if w.oneIn(4) {
		return
	}
	index := w.random.IntN(len(at.typ.members))
	if at.typ.union && index == at.typ.active {
		index = (index + 1) % len(at.typ.members)
	}
	neighbour := at.member(index)
	condition := ""
	if at.typ.union {
		condition = "if (never) "
		if w.oneIn(2) {
			reader := w.name("reader")
			inner := w.someScalar(place{neighbour.typ, "p"})
			w.declare("static int %s(%s p) { return %s != 0; }", reader, neighbour.typ.pointer(), inner.lvalue())
			f.add("%sseen += %s(%s);", condition, reader, neighbour.address)
			return
		}
	}
	f.add("%sseen += %s != 0;", condition, w.someScalar(neighbour).lvalue())
}

// someScalar returns a random scalar inside a place.
func (w *writer) someScalar(at place) place {
	for {
		switch t := at.typ; {
		case t.isArray():
			at = at.element(pick(w, "0", "never"))
		case t.union:
			at = at.member(t.active)
		case len(t.members) > 0:
			at = at.member(w.random.IntN(len(t.members)))
		default:
			return at
		}
	}
}
