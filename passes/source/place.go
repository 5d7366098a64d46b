package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Place is the memory that an access touches, as the source names it.
type Place struct {
	// Expr is an expression such as "list->items[].count". Where only the struct is known it is
	// "circle.radius", or without debug info "circle+8". It may be empty.
	Expr string
	Path string // the members and elements at the end of Expr: ".items[].count"
	// Type is the scalar that is declared there, or nil. The access may have another type.
	Type *srctype.Type

	Exact    bool // the access has the size and kind of Type
	BitField bool

	record *srctype.Type // the innermost named struct or union around the scalar
	// guessed is the end of Path from a union on, if several of its members fit the access. The IR
	// does not tell which the source named.
	guessed string
}

// Record returns the name of the innermost named struct or union around the place, or "".
func (p Place) Record() string {
	if p.record == nil {
		return ""
	}
	return p.record.Name()
}

// Access returns the place that a load, store, cmpxchg or atomicrmw touches. For any other
// instruction it is empty.
func (n *Names) Access(id ir.ID) Place {
	f, in := n.m.Instr(id)
	if f == nil {
		return Place{}
	}
	p := n.search(f).place(in)
	if p.guessed != "" {
		p.Expr = strings.TrimSuffix(p.Expr, p.guessed)
		p.Path = strings.TrimSuffix(p.Path, p.guessed)
	}
	return p
}

// An access is what the IR itself says about a load or a store.
type access struct {
	scalar  srctype.Scalar
	through *srctype.Type // the struct that it takes a member of, or nil
	within  int64         // the offset of that member
}

func (s *search) accessOf(in *ir.Instr, address ir.Value, id ir.TypeID) access {
	t := s.m.Type(id)
	if t.Kind == ir.TypeVector {
		t = s.m.Type(t.Elem)
	}
	a := access{scalar: srctype.ScalarOf(t)}
	if tagged, offset := s.types.Tagged(in.TBAA); tagged.Is(srctype.Struct) {
		a.through = tagged
		a.within = offset
	} else if view := s.types.Values(s.f).View(address); view.Member && view.Inner.Is(srctype.Struct) {
		a.through = view.Inner
		a.within = view.Within
	}
	return a
}

// place chooses among the names for the memory of an access.
func (s *search) place(in *ir.Instr) Place {
	address, id, ok := s.f.Accessed(in)
	if !ok {
		return Place{}
	}
	a := s.accessOf(in, address, id)
	regions := s.regions(address)
	var best Place
	for _, r := range regions {
		p, agrees := r.place(a)
		if agrees && p.isBetter(best) {
			best = p
		}
	}
	if best.Expr == "" && a.through != nil {
		best = castPlace(a, regions)
	}
	return best
}

// isBetter prefers a name whose type is that of the access, and then one that names a member.
func (p Place) isBetter(other Place) bool {
	switch {
	case other.Expr == "":
		return true
	case p.Exact != other.Exact:
		return p.Exact
	default:
		return p.Exact && p.record != nil && other.record == nil
	}
}

// castPlace names an access through a struct that none of the regions holds there.
func castPlace(a access, regions []region) Place {
	if a.through.Coarse {
		if a.through.Name() == "" {
			return Place{}
		}
		return Place{Expr: fmt.Sprintf("%s+%d", a.through.Name(), a.within)}
	}
	cast := region{expr: a.through.Name(), typ: a.through, offset: a.within}
	if i := slices.IndexFunc(regions, func(r region) bool { return r.isPointer && r.offset == a.within }); i >= 0 {
		cast.expr = fmt.Sprintf("((%s *)%s)", a.through, regions[i].expr)
		cast.isPointer = true
		cast.isIndexed = regions[i].isIndexed
	}
	p, _ := cast.place(a)
	return p
}

// pointee returns the region that the pointer held in p points to, if p is a pointer.
func (p Place) pointee() []region {
	if !p.Exact || !p.Type.Is(srctype.Pointer) {
		return nil
	}
	return []region{{expr: p.Expr, isPointer: true, typ: p.Type.Elem()}}
}

// place names the scalar at the region's offset. It also reports whether the struct that the
// access goes through lies there.
func (r region) place(a access) (Place, bool) {
	// A pointer may point into an array, so an offset outside its type is in another element.
	var element int64
	path, agrees := a.pathIn(r.typ, r.offset)
	if r.isPointer && path.Scalar == nil && r.typ != nil && r.typ.Size > 0 {
		within := (r.offset%r.typ.Size + r.typ.Size) % r.typ.Size
		element = (r.offset - within) / r.typ.Size
		path, agrees = a.pathIn(r.typ, within)
	}
	p := Place{
		Path:     path.String(),
		Type:     path.Scalar,
		Exact:    path.Within == 0 && a.scalar.Matches(path.Scalar),
		BitField: path.BitField(),
	}
	if path.InUnion() {
		p.guessed = a.guessedEnd(r.typ, r.offset-element*r.typ.Size, path)
	}
	if r.isIndexed {
		p.Path = subscript.ReplaceAllString(p.Path, "[]")
		p.guessed = subscript.ReplaceAllString(p.guessed, "[]")
	}
	for _, part := range path.Parts {
		if part.Outer.IsRecord() && (p.record == nil || part.Outer.Name() != "") {
			p.record = part.Outer
		}
	}
	p.Expr = r.spell(element, p.Path)
	return p, agrees
}

var subscript = regexp.MustCompile(`\[\d+\]`)

// pathIn finds the accessed scalar at an offset of t, and reports whether the way there goes
// through the struct of the access. That also settles which member of a union is meant.
func (a access) pathIn(t *srctype.Type, offset int64) (srctype.Path, bool) {
	path := t.At(offset, a.scalar)
	if a.through == nil || a.follows(path) {
		return path, true
	}
	for other := range t.Paths(offset) {
		if a.follows(other) {
			other.Parts = slices.Clone(other.Parts)
			return other, true
		}
	}
	return path, false
}

// guessedEnd returns the end of a path from where another path that fits the access as well parts from it.
func (a access) guessedEnd(t *srctype.Type, offset int64, path srctype.Path) string {
	shared := len(path.Parts)
	for other := range t.Paths(offset) {
		fits := other.Within == 0 && a.scalar.Matches(other.Scalar) && (a.through == nil || a.follows(other))
		for i := 0; fits && i < min(shared, len(other.Parts)); i++ {
			if other.Parts[i] != path.Parts[i] {
				shared = i
			}
		}
	}
	if (srctype.Path{Parts: path.Parts[:shared]}).String() == "" {
		return "" // the union has no name of its own to stand for its members
	}
	return srctype.Path{Parts: path.Parts[shared:]}.String()
}

func (a access) follows(path srctype.Path) bool {
	return slices.ContainsFunc(path.Parts, func(part srctype.Part) bool {
		// The name of a coarse struct means little, so any of its size will do.
		return part.Outer == a.through || a.through.Coarse && part.Outer.Size == a.through.Size
	})
}

// spell writes the expression for a path within one element of the region.
func (r region) spell(element int64, path string) string {
	operand := r.expr
	if strings.HasPrefix(operand, "*") {
		operand = "(" + operand + ")" // since -> and [] bind more tightly
	}
	switch {
	case !r.isPointer:
		return r.expr + path
	case r.isIndexed && r.typ != nil && (element != 0 || !strings.Contains(path, "[")):
		return operand + "[]" + path
	case element != 0:
		return fmt.Sprintf("%s[%d]%s", operand, element, path)
	case strings.HasPrefix(path, "."):
		return operand + "->" + path[1:]
	case path != "":
		return "(*" + r.expr + ")" + path
	case r.offset == 0:
		return "*" + r.expr
	default:
		return fmt.Sprintf("*(%s%+d)", r.expr, r.offset)
	}
}
