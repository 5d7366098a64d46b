package generate

import (
	"fmt"
	"strconv"
	"strings"
)

// A cType is a scalar, an array, a struct or a union, with the layout of 64-bit Linux.
type cType struct {
	name  string // a member array has none
	size  int    // with the storage behind a trailing array
	align int

	element  *cType // of an array
	length   int
	declared string // the text between the array's brackets, which may say less than length

	members []member
	union   bool
	active  int // the one member of a union that is used
}

type member struct {
	name   string
	typ    *cType
	offset int

	// overrun is the one-element array that ends just before this array and may run on into it,
	// such as "m1.items".
	overrun string
}

func (t *cType) isArray() bool { return t.element != nil }

// pointer returns the C type through which code refers to a t. An array decays.
func (t *cType) pointer() string {
	if t.isArray() {
		return t.element.name + " *"
	}
	return t.name + " *"
}

func scalar(name string, size int) *cType { return &cType{name: name, size: size, align: size} }

func arrayOf(element *cType, length int) *cType {
	return &cType{
		size:     element.size * length,
		align:    element.align,
		element:  element,
		length:   length,
		declared: strconv.Itoa(length),
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// add appends a member to a struct or union.
func (t *cType) add(typ *cType) *member {
	m := member{name: fmt.Sprint("m", len(t.members)), typ: typ}
	if !t.union {
		m.offset = roundUp(t.size, typ.align)
	}
	t.size = max(t.size, m.offset+typ.size)
	t.align = max(t.align, typ.align)
	t.members = append(t.members, m)
	return &t.members[len(t.members)-1]
}

// define names and declares a struct or union that has all its members.
func (w *writer) define(t *cType) *cType {
	t.name = w.name("type")
	t.size = roundUp(t.size, t.align)
	var members strings.Builder
	for _, m := range t.members {
		if m.typ.isArray() {
			fmt.Fprintf(&members, " %s %s[%s];", m.typ.element.name, m.name, m.typ.declared)
		} else {
			fmt.Fprintf(&members, " %s %s;", m.typ.name, m.name)
		}
	}
	keyword := "struct"
	if t.union {
		keyword = "union"
	}
	w.declare("typedef %s %s {%s } %[2]s;", keyword, t.name, members.String())
	return t
}

// newStruct invents a struct with at least one slot. Depth limits how far structs nest in it.
func (w *writer) newStruct(depth int) *cType {
	return w.define(w.newMembers(depth))
}

// newFlexibleStruct invents a struct that ends in an array of slots that is longer than declared.
func (w *writer) newFlexibleStruct() *cType {
	t := w.newMembers(0)
	tail := arrayOf(w.slot, w.between(2, 6))
	tail.declared = pick(w, "", "0", "1")
	t.add(tail)
	return w.define(t)
}

func (w *writer) newMembers(depth int) *cType {
	t := &cType{}
	count := w.between(2, 5)
	withSlots := w.random.IntN(count)
	for i := range count {
		switch {
		case i != withSlots && !w.oneIn(3):
			t.add(w.newFiller())
		case w.tries(StorageBehind, 3):
			w.addSmallVector(t)
		default:
			t.add(w.newSlots(depth))
		}
	}
	return t
}

// newFiller invents the type of a member that holds no payload.
func (w *writer) newFiller() *cType {
	number := pick(w, scalar("long", 8), scalar("long", 8), scalar("int", 4), scalar("short", 2), scalar("double", 8))
	text := arrayOf(scalar("char", 1), pick(w, 3, 8, 8, 12, 16))
	return pick(w, number, number, arrayOf(number, w.between(1, 4)), text, text)
}

// newSlots invents the type of a member with at least one slot.
func (w *writer) newSlots(depth int) *cType {
	switch {
	case depth > 0 && w.tries(Union, 2):
		return w.newUnion(depth - 1)
	case depth > 0 && w.oneIn(4):
		return w.newStruct(depth - 1)
	case depth > 0 && w.oneIn(3):
		return arrayOf(w.newStruct(depth-1), w.between(2, 3))
	case w.oneIn(10):
		row := arrayOf(w.slot, w.between(2, 3))
		row.name = w.name("row")
		w.declare("typedef %s %s[%d];", w.slot.name, row.name, row.length)
		return arrayOf(row, w.between(2, 3))
	case w.oneIn(4):
		return w.slot
	}
	return arrayOf(w.slot, pick(w, 2, 3, 4, 4, 8))
}

func (w *writer) newUnion(depth int) *cType {
	t := &cType{union: true}
	for range w.between(2, 3) {
		t.add(w.newStruct(depth))
	}
	t.active = w.random.IntN(len(t.members))
	return w.define(t)
}

// addSmallVector adds a struct that ends in a one-element array, and the storage behind it.
func (w *writer) addSmallVector(t *cType) {
	header := &cType{}
	header.add(scalar("long", 8))
	items := header.add(arrayOf(w.slot, 1)).name
	overrun := t.add(w.define(header)).name + "." + items
	t.add(arrayOf(w.slot, w.between(2, 7))).overrun = overrun
}
