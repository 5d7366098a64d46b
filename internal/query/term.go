package query

import (
	"errors"
	"fmt"

	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A term is a C expression that is being evaluated.
type term struct {
	path
	typ      *srctype.Type // nil if it is not known
	stored   bool          // the path gives the address of the expression rather than its value
	nameless bool          // it comes from a name of the IR, or from a global without debug info
}

const giveOffset = "give an offset in bytes, as in NAME:8"

// size returns the bytes that the term takes, or wholeObjects if that is not known.
func (t term) size() int64 {
	if t.typ == nil || t.typ.Size <= 0 {
		return wholeObjects
	}
	return t.typ.Size
}

// element evaluates t[index].
func (t term) element(index int64) (term, error) {
	switch {
	case t.nameless, t.typ.Is(srctype.Pointer):
		if t.stored {
			t.path = t.load()
		}
		t.stored = true
	case !t.typ.Is(srctype.Array) || !t.stored:
		return t, fmt.Errorf("%s is neither a pointer nor an array", t.typ)
	}
	if t.typ != nil {
		t.typ = t.typ.Elem()
	}
	if index == 0 {
		return t, nil
	}
	stride := t.size()
	if stride == wholeObjects {
		return t, errors.New("the size of the elements is not known: " + giveOffset)
	}
	if max(index, -index) > maxNumber/stride {
		return t, fmt.Errorf("the index %d is too large", index)
	}
	t.offset += index * stride
	return t, nil
}

// member evaluates t.name or t->name, whichever the type allows.
func (t term) member(name string) (term, error) {
	if t.nameless {
		return t, fmt.Errorf("the field %s needs debug info: compile with -g, or %s", name, giveOffset)
	}
	if t.typ.Is(srctype.Pointer) || t.typ.Is(srctype.Array) {
		var err error
		t, err = t.element(0)
		if err != nil {
			return t, err
		}
	}
	if !t.stored || !t.typ.IsRecord() {
		return t, fmt.Errorf("%s has no fields", t.typ)
	}
	var candidates []string
	for _, m := range visibleMembers(t.typ) {
		if m.Name == name {
			t.typ = m.Type
			t.offset += m.Offset
			return t, nil
		}
		candidates = append(candidates, m.Name)
	}
	return t, misspelt(fmt.Sprintf("%s has no field %s", t.typ, name), name, candidates)
}

// visibleMembers returns the members of a record, then those of its bases and unnamed members.
func visibleMembers(record *srctype.Type) (visible []srctype.Member) {
	seen := map[*srctype.Type]bool{nil: true} // bad input can make a type contain itself
	for queue := []srctype.Member{{Type: record}}; len(queue) > 0; queue = queue[1:] {
		outer := queue[0]
		if seen[outer.Type] {
			continue
		}
		seen[outer.Type] = true
		for _, m := range outer.Type.Members() {
			m.Offset += outer.Offset
			if m.Base || m.Name == "" {
				queue = append(queue, m)
			} else {
				visible = append(visible, m)
			}
		}
	}
	return visible
}

// evaluate applies the operators of e to t. The result is what a pointer points to, and the memory
// of anything else.
func (t term) evaluate(e expression) (target, error) {
	var err error
	for _, s := range e.steps {
		if s.member != "" {
			t, err = t.member(s.member)
		} else {
			t, err = t.element(s.index)
		}
		if err != nil {
			return target{}, err
		}
	}
	switch {
	case e.address && !t.stored:
		return target{}, errors.New(e.root + " is not in memory, so it has no address")
	case !e.address && (t.typ.Is(srctype.Pointer) || t.nameless):
		t, err = t.element(0)
		return target{path: t.path, typ: t.typ, size: wholeObjects}, err
	case !t.stored:
		return target{}, fmt.Errorf("%s is neither a pointer nor in memory: its type is %s", e.root, t.typ)
	default:
		return target{path: t.path, typ: t.typ, size: t.size()}, nil
	}
}
