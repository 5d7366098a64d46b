package source

import (
	"cmp"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// An Object is what the source says about an allocation site.
type Object struct {
	Name      string // the variable, or "*p" for the heap memory that p is given; may be empty
	Allocator string // the function that is called, if the site is a direct call

	// Declared is the type of the variable, or what p is declared to point to. It may be nil.
	Declared *srctype.Type
}

// Object describes a global, an alloca or a call that allocates.
func (n *Names) Object(site ir.ID) Object {
	f, in := n.m.Instr(site)
	switch {
	case f == nil:
		v, _ := n.m.GlobalVariable(site)
		return Object{Name: cmp.Or(v.Name, n.Symbol(site)), Declared: n.Types().Of(v.Type)}
	case in.Op == ir.OpAlloca:
		v := n.scope(f).variableAt[int32(site-f.First)]
		return Object{Name: v.Name, Declared: n.Types().Of(v.Type)}
	default:
		return n.heapObject(f, site)
	}
}

func (n *Names) heapObject(f *ir.Function, call ir.ID) Object {
	o := Object{Allocator: n.Callee(call)}
	for _, r := range n.receivers(f, int32(call-f.First)) {
		// A pointer to void or char says less than one that the memory is later kept in.
		isTyped := r.typ != nil && r.typ.Size > 1
		if isTyped || o.Name == "" {
			o.Name = "*" + r.expr
			o.Declared = r.typ
		}
		if isTyped {
			break
		}
	}
	return o
}

// receivers finds the variables and fields that take the result of a call soon after it.
func (n *Names) receivers(f *ir.Function, call int32) []region {
	const reach = 64
	s := n.scope(f)
	if len(s.holders) == 0 && n.m.Globals[f.ID].Dbg == 0 {
		return nil
	}
	isResult := func(v ir.Value) bool { return keyOf(n.m.StripCasts(f, v)) == valueKey{ir.InstrValue, int64(call)} }
	var regions []region
	for i := call; i < min(call+reach, int32(len(f.Instrs))); i++ {
		in := &f.Instrs[i]
		switch {
		case i == call || in.Op == ir.OpBitCast && isResult(f.Operands(in)[0]):
			regions = append(regions, s.heldRegions(ir.Value{Kind: ir.InstrValue, N: int64(i)})...)
		case in.Op == ir.OpStore && isResult(f.Operands(in)[0]):
			regions = append(regions, n.search(f).place(in).pointee()...)
		}
	}
	return regions
}
