package source

import (
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// An Object is what the source says about an allocation site.
type Object struct {
	Name      string // the variable, or "*p" for the heap memory that p is given; may be empty
	Allocator string // the function that is called, if the site is a direct call

	// Declared is the type of the variable, or what p is declared to point to. It may be nil.
	Declared *srctype.Type
	// Type is the same as the debug info has it.
	Type *ir.DebugType
}

// Object describes a global, an alloca or a call that allocates.
func (n *Names) Object(site ir.ID) Object {
	var o Object
	f, in := n.m.Instr(site)
	switch {
	case f == nil:
		v, _ := n.m.GlobalVariable(site)
		o = Object{Name: v.Name, Type: v.Type}
		if o.Name == "" {
			o.Name = n.Symbol(site)
		}
	case in.Op == ir.OpAlloca:
		v := n.scope(f).variableAt[int32(site-f.First)]
		o = Object{Name: v.Name, Type: v.Type}
	default:
		return n.heapObject(f, site)
	}
	o.Declared = n.Types().Of(o.Type)
	return o
}

func (n *Names) heapObject(f *ir.Function, call ir.ID) Object {
	o := Object{Allocator: n.Callee(call)}
	for _, r := range n.receivers(f, int32(call-f.First)) {
		// A pointer to void or char says less than one that the memory is later kept in.
		isTyped := r.typ != nil && r.typ.Size > 1
		if isTyped || o.Name == "" {
			o.Name = "*" + r.expr
			o.Declared = r.typ
			o.Type = n.debugPointee(f, r)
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

// debugPointee returns the type of a region as the debug info has it, or nil.
func (n *Names) debugPointee(f *ir.Function, r region) *ir.DebugType {
	for _, v := range n.m.Variables(f) {
		if v.Name == r.expr && v.Type != nil && n.Types().Of(v.Type.Elem()) == r.typ {
			return v.Type.Elem()
		}
	}
	if r.typ == nil {
		return nil
	}
	return r.typ.Debug
}
