package srctype

import (
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A Part is a member or an element that holds some byte of an object.
type Part struct {
	Outer  *Type   // the struct, union or array that it belongs to
	Member *Member // nil for an element
	Index  int64   // among the members or the elements of Outer
	Type   *Type
	Start  int64 // from the start of Outer; in a [Path], from the start of the object
}

// Parts yields the members or the element of t that hold the byte at an offset. A union has several,
// and so has a byte with bit-fields. An array at the end of a struct may reach past its declared
// length if that is 0, 1 or unknown. Empty classes hold no byte.
func (t *Type) Parts(offset int64) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		if t == nil || offset < 0 {
			return
		}
		if t.Kind == Array && t.elem.Size > 0 && (offset < t.Size || t.Len <= 1) {
			index := offset / t.elem.Size
			yield(Part{Outer: t, Index: index, Type: t.elem, Start: index * t.elem.Size})
			return
		}
		members := t.Members()
		for i := t.firstCandidate(offset); i < len(members); i++ {
			m := &members[i]
			if m.Offset > offset {
				return
			}
			if t.memberHolds(i, offset) && !yield(Part{Outer: t, Member: m, Index: int64(i), Type: m.Type, Start: m.Offset}) {
				return
			}
		}
	}
}

// firstCandidate returns the first member that may hold the byte at an offset. In a struct that is the
// first of those that start last at or before it.
func (t *Type) firstCandidate(offset int64) int {
	if t.Kind != Struct {
		return 0
	}
	i := sort.Search(len(t.members), func(i int) bool { return t.members[i].Offset > offset }) - 1
	for i > 0 && t.members[i-1].Offset == t.members[i].Offset {
		i--
	}
	return max(i, 0)
}

func (t *Type) memberHolds(i int, offset int64) bool {
	m := &t.members[i]
	isLast := i == len(t.members)-1
	if offset-m.Offset < m.Type.Size {
		return !m.Type.IsEmpty()
	}
	if m.Type.Opaque && m.Type.Size == 0 {
		return offset < t.Size
	}
	return (isLast || t.Kind == Union) && m.Type.Flexible()
}

// A Scalar says what an access reads or writes, which chooses between the members of a union. Its
// zero fields match anything.
type Scalar struct {
	Kind Kind
	Size int64
}

// ScalarOf returns the scalar that a value of the IR is.
func ScalarOf(t *ir.Type) Scalar {
	switch t.Kind {
	case ir.TypeInt:
		return Scalar{Int, t.StoreSize}
	case ir.TypeFloat:
		return Scalar{Float, t.Size}
	case ir.TypePointer:
		return Scalar{Pointer, t.Size}
	default:
		return Scalar{Other, t.StoreSize}
	}
}

// Matches reports whether t is such a scalar.
func (s Scalar) Matches(t *Type) bool {
	return t != nil && (s.Kind == Other || s.Kind == t.Kind) && (s.Size == 0 || s.Size == t.Size)
}

// A Path leads from an object down to the scalar that holds some byte.
type Path struct {
	Parts  []Part // the outermost first; none if the object is the scalar
	Scalar *Type  // nil if the byte is padding, or lies outside the object or in an opaque part
	Within int64  // how far into the scalar the byte lies
}

// At returns the path to the byte at an offset of t. Among the members of a union it takes the first
// one in which the wanted scalar starts there, or else the first one that holds the byte.
func (t *Type) At(offset int64, want Scalar) Path {
	var best Path
	first := true
	for path := range t.Paths(offset) {
		wanted := path.Within == 0 && want.Matches(path.Scalar)
		if first || wanted || best.Scalar == nil && path.Scalar != nil {
			best = path
			best.Parts = slices.Clone(path.Parts)
		}
		if wanted {
			break
		}
		first = false
	}
	return best
}

// Paths yields each path to the byte at an offset of t: one for each choice of union members, up to
// a limit. The Parts of a path are valid only until the next one.
func (t *Type) Paths(offset int64) iter.Seq[Path] {
	return func(yield func(Path) bool) {
		w := pathWalk{offset: offset, yield: yield, budget: 1 << 10}
		w.descend(t, 0, make([]Part, 0, 4))
	}
}

type pathWalk struct {
	offset int64
	yield  func(Path) bool
	budget int // of parts entered, since unions of unions multiply
}

// descend reports whether the walk goes on.
func (w *pathWalk) descend(t *Type, start int64, parts []Part) bool {
	w.budget--
	if t == nil || w.budget < 0 {
		return false
	}
	within := w.offset - start
	if t.IsScalar() || t.Kind == Other {
		if within < 0 || within >= t.Size {
			return w.yield(Path{Parts: parts})
		}
		return w.yield(Path{Parts: parts, Scalar: t, Within: within})
	}
	entered := false
	for part := range t.Parts(within) {
		entered = true
		part.Start += start
		if !w.descend(part.Type, part.Start, append(parts, part)) {
			return false
		}
	}
	return entered || w.yield(Path{Parts: parts})
}

// Member returns the innermost member on the path, or nil.
func (p Path) Member() *Member {
	for _, part := range slices.Backward(p.Parts) {
		if part.Member != nil {
			return part.Member
		}
	}
	return nil
}

// InUnion reports whether the path goes through a union.
func (p Path) InUnion() bool {
	return slices.ContainsFunc(p.Parts, func(part Part) bool { return part.Outer.Kind == Union })
}

// BitField reports whether the path ends in a bit-field.
func (p Path) BitField() bool {
	m := p.Member()
	return m != nil && m.BitField
}

// String spells the path as the source would after a variable: ".items[2].count". Bases, unnamed
// members and the pointer to the virtual functions are left out.
func (p Path) String() string {
	var text strings.Builder
	for _, part := range p.Parts {
		switch m := part.Member; {
		case m == nil:
			text.WriteString("[" + strconv.FormatInt(part.Index, 10) + "]")
		case m.Name != "" && !m.Base && !m.IsVTablePointer():
			text.WriteString("." + m.Name)
		}
	}
	return text.String()
}

// Find returns the outermost type that starts at an offset of t and satisfies match: t itself, a base,
// a member or an element. It returns nil if there is none.
func (t *Type) Find(offset int64, match func(*Type) bool) *Type {
	budget := 1 << 10
	return t.find(offset, match, &budget)
}

func (t *Type) find(offset int64, match func(*Type) bool, budget *int) *Type {
	*budget--
	if t == nil || *budget < 0 {
		return nil
	}
	if offset == 0 && match(t) {
		return t
	}
	for part := range t.Parts(offset) {
		if found := part.Type.find(offset-part.Start, match, budget); found != nil {
			return found
		}
	}
	return nil
}

// Contains reports whether an inner starts at an offset of t.
func (t *Type) Contains(offset int64, inner *Type) bool {
	return t.Find(offset, func(part *Type) bool { return part == inner }) != nil
}

// Scalars yields the scalars of t with their offsets: those of all members of a union, but only of
// the first element of an array. It stops after some thousands.
func (t *Type) Scalars() iter.Seq2[int64, *Type] {
	return func(yield func(int64, *Type) bool) {
		budget := 1 << 12
		t.eachScalar(0, yield, &budget)
	}
}

func (t *Type) eachScalar(start int64, yield func(int64, *Type) bool, budget *int) bool {
	*budget--
	t = t.Innermost()
	if t.IsScalar() {
		return yield(start, t)
	}
	for _, m := range t.Members() {
		if *budget < 0 || !m.Type.eachScalar(start+m.Offset, yield, budget) {
			return false
		}
	}
	return true
}
