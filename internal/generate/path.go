package generate

import (
	"fmt"
	"slices"
	"strings"
)

// A path leads from an object to a part of it. Each step is the index of a member or an element.
type path []int

// follow returns the type and the offset of the part of a t that a path leads to.
func (t *cType) follow(steps path) (part *cType, offset int) {
	part = t
	for _, i := range steps {
		if part.isArray() {
			offset += i * part.element.size
			part = part.element
		} else {
			offset += part.members[i].offset
			part = part.members[i].typ
		}
	}
	return part, offset
}

// designator returns a path as C writes it, such as ".m1[2].m0".
func (t *cType) designator(steps path) string {
	var text strings.Builder
	for n, i := range steps {
		if outer, _ := t.follow(steps[:n]); outer.isArray() {
			fmt.Fprintf(&text, "[%d]", i)
		} else {
			text.WriteString("." + outer.members[i].name)
		}
	}
	return text.String()
}

// slotsOf returns the paths to all slots of a t. It enters only the active member of a union.
func (w *writer) slotsOf(t *cType) []path {
	if t == w.slot {
		return []path{nil}
	}
	var paths []path
	for i := range max(t.length, len(t.members)) {
		if t.union && i != t.active {
			continue
		}
		part, _ := t.follow(path{i})
		for _, rest := range w.slotsOf(part) {
			paths = append(paths, slices.Concat(path{i}, rest))
		}
	}
	return paths
}

// A place is a part of an object, as one function sees it.
type place struct {
	typ *cType

	// address is an expression of the type typ.pointer(). It is a postfix expression, or one
	// with "&" before it.
	address string
}

// placeOf returns the place that an lvalue names.
func placeOf(t *cType, lvalue string) place {
	if t.isArray() {
		return place{t, lvalue}
	}
	return place{t, "&" + lvalue}
}

// placeAt returns the place that starts where a pointer of any type points, or an integer.
func placeAt(t *cType, address string) place {
	return place{t, fmt.Sprintf("((%s)(%s))", t.pointer(), address)}
}

// lvalue names a place that is no array.
func (p place) lvalue() string {
	if lvalue, ok := strings.CutPrefix(p.address, "&"); ok {
		return lvalue
	}
	return "(*" + p.address + ")"
}

// dot returns the lvalue of a member, given by its name.
func (p place) dot(name string) string {
	if lvalue, ok := strings.CutPrefix(p.address, "&"); ok {
		return lvalue + "." + name
	}
	return p.address + "->" + name
}

func (p place) member(i int) place {
	m := p.typ.members[i]
	return placeOf(m.typ, p.dot(m.name))
}

func (p place) element(index string) place {
	return placeOf(p.typ.element, p.address+"["+index+"]")
}

// part returns the place at the end of a path, in the plainest words.
func (p place) part(steps path) place {
	for _, i := range steps {
		if p.typ.isArray() {
			p = p.element(fmt.Sprint(i))
		} else {
			p = p.member(i)
		}
	}
	return p
}
