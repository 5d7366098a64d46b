package report

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// This file finds the two views that a finding has of its object, for layout.go to draw.

// layout returns nil if a finding has no two views of the same bytes.
func (p *program) layout(e *entry) *layout {
	guard := e.finding.Guard
	if guard == nil {
		return p.conflictLayout(e)
	}
	f := fault{program: p, Fault: guard.Fault, guard: guard}
	switch {
	case guard.Kind == analysis.CallGuard || f.isByValue() || f.claimed() == nil:
		return nil
	case guard.Kind == analysis.MemberGuard:
		return f.unionLayout()
	case f.Size > 0:
		return f.allocationLayout()
	case f.Type == nil:
		return nil
	}
	actual := side{title: "The object " + f.either("is", "may be"), typ: f.Type}
	if f.Site == ir.NoID {
		actual.title = "The object is declared as"
	}
	claimed := side{title: "It is used as", typ: f.claimed(), start: f.Offset}
	return newLayout(actual, claimed, f.clash(), f.objectSize(e))
}

// objectSize returns 0 if the object may be an array of unknown length.
func (f fault) objectSize(e *entry) int64 {
	if e.Site != nil && e.Site.Size > 0 {
		return e.Site.Size
	}
	if f.Site != ir.NoID && f.callee(f.Site) == "" {
		return f.Type.Size // of a variable, in a run
	}
	return 0
}

// clash returns the bytes to point at: the first scalar of the claimed type that the object does
// not have. If only the names of the types differ, it is the one that is used.
func (f fault) clash() span {
	used, isUsed := f.usedSpan()
	if isUsed && !f.agrees(used.start, f.claimed().At(used.start-f.Offset, srctype.Scalar{}).Scalar) {
		return used
	}
	for offset, scalar := range f.claimed().Scalars() {
		if start := f.Offset + offset; !f.agrees(start, scalar) {
			return span{start, start + scalar.Size}
		}
	}
	if isUsed {
		return used
	}
	return span{f.Offset, f.Offset + 1}
}

// agrees reports whether the object has a scalar at an offset.
func (f fault) agrees(offset int64, scalar *srctype.Type) bool {
	return scalar != nil && !srctype.Fits(f.Type, offset, scalar).Wrong()
}

// usedSpan returns the bytes of the object that the use behind the claim touches.
func (f fault) usedSpan() (span, bool) {
	for _, at := range []ir.ID{f.Use, f.guard.At} {
		if view, scalar, ok := f.viewOf(at); ok && view.Outer == f.claimed() {
			start := f.Offset + view.Offset
			return span{start, start + scalar.Size}, true
		}
	}
	return span{}, false
}

func (f fault) allocationLayout() *layout {
	actual := side{title: "The allocation has", size: f.Size}
	claimed := side{title: "It is used as", typ: f.claimed(), start: f.Offset}
	return newLayout(actual, claimed, span{f.Size, max(f.Offset+f.claimed().Size, f.Size+1)}, f.Size)
}

// unionLayout counts from the start of the union.
func (f fault) unionLayout() *layout {
	union := f.guard.Type
	if f.Member == "" || f.claimedMember() == "" {
		return nil
	}
	actual := side{title: "The union " + f.either("holds", "may hold"), typ: union, member: f.Member}
	claimed := side{title: "It is read as", typ: union, member: f.claimedMember()}
	clash := span{0, max(union.Members()[f.guard.Member].Type.Size, 1)}
	l := newLayout(actual, claimed, clash, 0)
	l.Columns[0].Type = source.Printable(actual.member)
	l.Columns[1].Type = source.Printable(claimed.member)
	return l
}

func (p *program) conflictLayout(e *entry) *layout {
	if len(e.Uses) < 2 {
		return nil
	}
	a, b := e.Uses[0], e.Uses[1]
	clash := span{max(a.Offset, b.Offset), min(a.Offset+a.Size, b.Offset+b.Size)}
	first, second := p.accessSide(b), p.accessSide(a)
	if clash.start >= clash.end || first.typ == nil || second.typ == nil {
		return nil
	}
	return newLayout(first, second, clash, 0)
}

// accessSide returns the view that a load or a store has of its object.
func (p *program) accessSide(u use) side {
	view, scalar, ok := p.viewOf(u.id)
	if !ok {
		return side{}
	}
	s := side{title: "It is " + u.Action + " as", scalar: scalar, typ: view.Outer, start: u.Offset - view.Offset}
	if path := view.Outer.At(view.Offset, scalar); path.Within != 0 || !scalar.Matches(path.Scalar) {
		// The pointer is declared as something else, so all that is known is the scalar itself.
		s.typ = p.names.Types().Named(scalar.Kind, u.Type, scalar.Size)
		s.start = u.Offset
	}
	return s
}

// viewOf returns what the address of a load or a store is declared to point into, and what it touches.
func (p *program) viewOf(at ir.ID) (view srctype.View, scalar srctype.Scalar, ok bool) {
	if at == ir.NoID {
		return view, scalar, false
	}
	f, in := p.names.Module().Instr(at)
	if f == nil {
		return view, scalar, false
	}
	address, accessed, ok := f.Accessed(in)
	if !ok {
		return view, scalar, false
	}
	return p.names.Types().Values(f).View(address), srctype.ScalarOf(p.names.Module().Type(accessed)), true
}
