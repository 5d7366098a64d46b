package query

import (
	"errors"
	"fmt"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A term is a C expression that is being evaluated.
type term struct {
	path
	typ      *ir.DebugType // nil if it is not known
	stored   bool          // the path gives the address of the expression rather than its value
	indices  int           // how many dimensions of an array have been indexed
	nameless bool          // it comes from a name of the IR, or from a global without debug info
}

func (t term) is(kind ir.DebugKind) bool { return t.typ != nil && t.typ.Kind == kind }

// size returns the bytes that the term takes, or -1 if that is not known.
func (t term) size() int64 {
	size := int64(0)
	if t.typ != nil {
		size = t.typ.Size
	}
	if t.indices > 0 {
		size = t.strideOf(t.indices - 1)
	}
	if size <= 0 {
		return -1
	}
	return size
}

// strideOf returns the distance between the elements of one dimension of an array.
func (t term) strideOf(dimension int) int64 {
	stride := int64(0)
	if elem := t.typ.Elem(); elem != nil {
		stride = elem.Size
	}
	for _, count := range t.typ.Counts[min(dimension+1, len(t.typ.Counts)):] {
		stride *= max(count, 0)
	}
	return stride
}

// element evaluates t[index].
func (t term) element(index int64) (term, error) {
	var stride int64
	switch {
	case t.nameless:
		if t.stored {
			t.path = t.load()
		}
		t.stored = true
	case t.is(ir.DebugArray) && t.stored:
		stride = t.strideOf(t.indices)
		t.indices++
		if t.indices >= len(t.typ.Counts) {
			t.typ = t.typ.Elem()
			t.indices = 0
		}
	case t.is(ir.DebugPointer):
		if t.stored {
			t.path = t.load()
		}
		t.typ = t.typ.Elem()
		t.stored = true
		stride = t.size()
	default:
		return t, fmt.Errorf("%s is neither a pointer nor an array", source.TypeName(t.typ))
	}
	switch {
	case index == 0:
	case stride <= 0:
		return t, errors.New("the size of the elements is not known: give an offset in bytes, as in NAME:8")
	case max(index, -index) > maxNumber/stride:
		return t, fmt.Errorf("the index %d is too large", index)
	}
	t.offset += index * stride
	return t, nil
}

// member evaluates t.name or t->name, whichever the type allows.
func (t term) member(name string) (term, error) {
	if t.nameless {
		return t, fmt.Errorf("the field %s needs debug info: compile with -g, or give an offset in bytes, as in NAME:8", name)
	}
	if t.is(ir.DebugPointer) || t.is(ir.DebugArray) {
		var err error
		t, err = t.element(0)
		if err != nil {
			return t, err
		}
	}
	if !t.stored || !t.is(ir.DebugStruct) && !t.is(ir.DebugUnion) {
		return t, fmt.Errorf("%s has no fields", source.TypeName(t.typ))
	}
	var candidates []string
	for _, m := range visibleMembers(t.typ) {
		if m.Name == name {
			t.typ = m.Type
			t.offset = t.offset + m.Offset
			return t, nil
		}
		candidates = append(candidates, m.Name)
	}
	return t, misspelt(fmt.Sprintf("%s has no field %s", source.TypeName(t.typ), name), name, candidates)
}

// visibleMembers returns the members of a record, then those of its bases and unnamed members.
func visibleMembers(record *ir.DebugType) (visible []ir.DebugMember) {
	seen := map[*ir.DebugType]bool{nil: true} // bad input can make a type contain itself
	for queue := []ir.DebugMember{{Type: record}}; len(queue) > 0; queue = queue[1:] {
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
	case !e.address && (t.is(ir.DebugPointer) || t.nameless):
		t, err = t.element(0)
		return target{path: t.path, typ: t.typ, size: -1}, err
	case !t.stored:
		return target{}, fmt.Errorf("%s is neither a pointer nor in memory: its type is %s", e.root, source.TypeName(t.typ))
	default:
		return target{path: t.path, typ: t.typ, size: t.size()}, nil
	}
}
