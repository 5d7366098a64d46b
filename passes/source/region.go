package source

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file follows a pointer back to the expressions that the source has for it.

// A region is memory that an expression of the source names, and an offset into it.
type region struct {
	expr      string
	isPointer bool          // expr points to the memory, rather than being it
	typ       *srctype.Type // nil for void, and if it is not known
	offset    int64
	isIndexed bool // a variable index was added too
}

// A search looks for names. It gives up after some values, since they may form cycles.
type search struct {
	*scope
	budget int
}

// maxDepth bounds walks over types and values, which bad input can make circular.
const maxDepth = 32

func (n *Names) search(f *ir.Function) *search { return &search{scope: n.scope(f), budget: maxDepth} }

// regions returns what the pointer v is said to point into, the nearest name first.
func (s *search) regions(v ir.Value) []region {
	var regions []region
	var offset int64
	isIndexed := false
	add := func(found []region) {
		for _, r := range found {
			r.offset += offset
			r.isIndexed = r.isIndexed || isIndexed
			regions = append(regions, r)
		}
	}
	base := v
	for derived, x := range s.m.Derivation(s.f, v) {
		add(s.heldRegions(derived))
		base = x.Operands[0]
		if x.Op != ir.OpGEP {
			continue
		}
		for step := range s.m.Steps(x) {
			offset += step.Offset
			isIndexed = isIndexed || step.Stride != 0
		}
	}
	held := s.heldRegions(base)
	add(held)
	if !slices.ContainsFunc(held, func(r region) bool { return r.typ != nil }) {
		add(s.origin(base))
	}
	return regions
}

// heldRegions returns what the variables that are tied to v say about it.
func (s *scope) heldRegions(v ir.Value) []region {
	var regions []region
	for _, h := range s.holders[keyOf(v)] {
		t := s.types.Of(h.declared)
		if h.isAddress {
			regions = append(regions, region{expr: h.name, typ: t})
		} else {
			regions = append(regions, region{expr: h.name, isPointer: true, typ: t.Elem()})
		}
	}
	return regions
}

// origin returns what a pointer points into that no typed variable holds.
func (s *search) origin(v ir.Value) []region {
	if v.Kind == ir.GlobalValue {
		if g, ok := s.m.GlobalVariable(ir.ID(v.N)); ok && g.Name != "" {
			return []region{{expr: g.Name, typ: s.types.Of(g.Type)}}
		}
		return []region{{expr: Demangle(s.m.Globals[v.N].Name)}}
	}
	s.budget--
	switch {
	case s.budget < 0:
		return nil
	case v.Kind == ir.ParamValue:
		return s.savedParameter(v)
	case v.Kind != ir.InstrValue:
		return nil
	}
	switch in := &s.f.Instrs[v.N]; in.Op {
	case ir.OpLoad:
		return s.place(in).pointee()
	case ir.OpPhi, ir.OpSelect:
		return s.firstNamed(s.f.Operands(in))
	default:
		return nil
	}
}

// savedParameter names a parameter by the variable that unoptimised code stores it in on entry.
func (s *search) savedParameter(param ir.Value) []region {
	for i := range s.f.Blocks[0].End {
		in := &s.f.Instrs[i]
		if in.Op != ir.OpStore || keyOf(s.f.Operands(in)[0]) != keyOf(param) {
			continue
		}
		if target := s.f.Operands(in)[1]; target.Kind == ir.InstrValue && s.variableAt[int32(target.N)].Arg > 0 {
			return s.place(in).pointee()
		}
	}
	return nil
}

// firstNamed returns the regions of the first pointer among some values that has any.
func (s *search) firstNamed(values []ir.Value) []region {
	for _, v := range values {
		if s.m.Type(v.Type).Kind != ir.TypePointer {
			continue
		}
		if regions := s.regions(v); len(regions) > 0 {
			return regions
		}
	}
	return nil
}

// Pointer returns an expression whose value is v, a pointer in f: "ctx", "node->data" or "&text.length".
// It is "" if the source has none.
func (n *Names) Pointer(f *ir.Function, v ir.Value) string {
	isMember := n.Types().Values(f).View(v).Member
	for _, r := range n.search(f).regions(v) {
		if r.isIndexed {
			continue
		}
		if member := r.memberAddress(); member != "" && (isMember || r.offset != 0) {
			return member
		}
		switch {
		case r.offset != 0:
		case r.isPointer || r.typ.Is(srctype.Array):
			return r.expr
		default:
			return "&" + r.expr
		}
	}
	return ""
}

// memberAddress spells the address of the largest member that starts at the region's offset, or is "".
func (r region) memberAddress() string {
	path := r.typ.At(r.offset, srctype.Scalar{})
	for i, part := range path.Parts {
		if name := (srctype.Path{Parts: path.Parts[:i+1]}).String(); part.Start == r.offset && name != "" {
			return "&" + r.spell(0, name)
		}
	}
	return ""
}
