package typesafety

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A Label says why a conflict is probably no fault. It never changes a verdict.
type Label uint8

// The labels. C and C++ allow the first three, and the compiler made the last two.
const (
	NoLabel     Label = iota
	Character         // the bytes of an object are used as characters
	UnionMember       // a member of a union is used
	Reuse             // storage is given a new type, and then used as that type
	Coercion          // a value is passed, returned or exchanged atomically as another type
	Widened           // one access stands for several fields, for part of one, or for a memcpy
	Aliasing          // the layout is right, and only the rules of strict aliasing are broken
	Unconfirmed       // the analysis merged the two uses, and the flow of types finds no fault between them
)

// String returns the label's name in reports, which is empty for NoLabel.
func (l Label) String() string {
	return [...]string{"", "character-access", "union-member", "storage-reuse", "abi-coercion", "merged-access", "strict-aliasing", "unconfirmed"}[l]
}

var fragment = memory.Fragment.String()

// A Labeller labels the findings of one module. It may be used from many goroutines.
type Labeller struct {
	m     *ir.Module
	names *source.Names
}

// NewLabeller returns a labeller for the module of names.
func NewLabeller(names *source.Names) *Labeller { return &Labeller{m: names.Module(), names: names} }

// Label returns the label that the uses and the site of f deserve.
func (l *Labeller) Label(f *Finding) Label {
	if f.Beyond {
		return NoLabel
	}
	a, b := newShape(l.m, f.A), newShape(l.m, f.B)
	if (a.coerced(b) || b.coerced(a)) && (f.Site == ir.NoID || l.labelSite(f.Site) != UnionMember) {
		return Coercion
	}
	switch p, q := l.names.Access(a.At), l.names.Access(b.At); {
	case a.inUnion(p) || b.inUnion(q):
		return UnionMember
	case a.character(p) || b.character(q):
		return Character
	case reused(a, b) || reused(b, a):
		return Reuse
	case a.widened(p, b) || b.widened(q, a), f.A.Type == fragment || f.B.Type == fragment:
		return Widened
	case f.Site != ir.NoID:
		return l.labelSite(f.Site)
	default:
		return NoLabel
	}
}

// labelCandidate also knows the order of the uses: memory that goes on a free list at last is reused.
func (l *Labeller) labelCandidate(c *candidate) Label {
	if c.last != ir.NoID && newShape(l.m, Use{At: c.last}).pushes() {
		return Reuse
	}
	return l.Label(&c.Finding)
}

// labelSite labels by the declared type of a variable: a union, or bytes that provide storage.
func (l *Labeller) labelSite(site ir.ID) Label {
	var t *ir.Type
	switch f, in := l.m.Instr(site); {
	case f == nil:
		t = l.m.Type(l.m.Globals[site].Type)
	case in.Op == ir.OpAlloca:
		t = l.m.Type(in.Elem)
	default:
		return NoLabel
	}
	switch {
	case source.IsUnion(t):
		return UnionMember
	case t.Kind == ir.TypeArray && l.m.Type(t.Elem).Size == 1:
		return Reuse
	default:
		return NoLabel
	}
}
