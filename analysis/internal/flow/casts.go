package flow

import (
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A value may have its declared type only by a cast. This file traces a pointer back to that cast, so
// that its first use can get the guard.

// A cast is a claim that has not met a use yet.
type cast struct {
	pointer  ir.Value
	offset   int64
	t        *srctype.Type
	at       int32
	declared srctype.View
}

// converts reports whether using a pointer with some view as a pointer to t is a cast.
func converts(view srctype.View, t *srctype.Type) bool {
	if t.SaysNothing() || t.Kind == srctype.Func || view.Inner == t && view.Within == 0 {
		return false
	}
	if view.Outer == nil || view.Outer.Innermost().IsByte() {
		return true
	}
	fit := srctype.Fits(view.Outer, view.Offset, t)
	return !fit.Holds() && (fit != srctype.Unsure || view.Outer.Opaque && view.Outer.Size == 0)
}

// castUnder returns the cast that the declared type of a pointer rests on, or nil if it needs none.
func (f *claimFinder) castUnder(v ir.Value) *cast {
	if v.Kind == ir.ParamValue {
		return f.castOnEntry(v)
	}
	if v.Kind != ir.InstrValue {
		return nil
	}
	in := &f.Instrs[v.N]
	if in.Op == ir.OpAlloca || in.Op == ir.OpLoad && !f.isVariableLoad(v) || in.Op.IsCall() {
		return nil
	}
	found, known := f.pending[v.N]
	if !known {
		f.pending[v.N] = nil // for a loop that leads back to v
		found = f.findCast(v)
		f.pending[v.N] = found
	}
	return found
}

// castOnEntry returns the cast that a parameter has undergone if the function itself was cast:
//
//	qsort(items, n, sizeof *items, (int (*)(const void *, const void *))compare_items);
func (f *claimFinder) castOnEntry(param ir.Value) *cast {
	t := f.view(param).Outer
	if f.converted == nil || !f.converted[param.N] || t.SaysNothing() || t.Kind == srctype.Func {
		return nil
	}
	return &cast{pointer: param, t: t, at: none, declared: srctype.ViewOf(nil)}
}

func (f *claimFinder) findCast(v ir.Value) *cast {
	index := int32(v.N)
	in := &f.Instrs[index]
	operands := f.Operands(in)
	view := f.view(v)
	switch in.Op {
	case ir.OpGEP:
		t := f.values.Cast(index)
		if t == nil {
			return f.movedCast(v, f.castUnder(operands[0]))
		}
		if t.SaysNothing() {
			return nil
		}
		c := &cast{pointer: operands[0], t: t, at: index, declared: f.view(operands[0])}
		if !operands[1].IsZero() {
			// In "((struct header *)p - 1)->size" the struct is where the arithmetic leads.
			c.pointer = v
			c.offset = -view.Within
		}
		return c
	case ir.OpBitCast, ir.OpAddrSpaceCast:
		return f.castUnder(operands[0])
	case ir.OpLoad:
		return f.castOfVariable(v)
	case ir.OpPhi, ir.OpSelect:
		inputs, _ := f.inputs(nil, v)
		for _, input := range inputs {
			if under := f.castUnder(input.value); under != nil && view.Outer != nil {
				return &cast{pointer: v, offset: -view.Offset, t: view.Outer, at: under.at, declared: under.declared}
			}
		}
	default:
	}
	return nil
}

// movedCast returns the cast behind a GEP. After "header = p; header--;" it is about where that leads.
func (f *claimFinder) movedCast(gep ir.Value, under *cast) *cast {
	in := &f.Instrs[gep.N]
	operands := f.Operands(in)
	stepsBack := len(operands) == 2 && operands[1].Kind == ir.IntValue && operands[1].N < 0
	if under == nil || !stepsBack || f.p.m.Type(in.Elem).Size != under.t.Size {
		return under
	}
	moved := *under
	moved.pointer = gep
	moved.offset = 0
	return &moved
}

func (f *claimFinder) castOfVariable(load ir.Value) *cast {
	t := f.view(load).Outer
	if t.SaysNothing() || t.Kind == srctype.Func {
		return nil
	}
	stores := f.reachingStores(nil, load)
	for _, store := range stores {
		value := f.operand(store, 0)
		if isNoAddress(value) {
			continue
		}
		if converts(f.view(value), t) {
			return &cast{pointer: load, t: t, at: store, declared: f.view(value)}
		}
		under := f.castUnder(value)
		switch {
		case under == nil:
		case len(stores) == 1 && f.dominates(store, int32(load.N)):
			return under
		default:
			return &cast{pointer: load, t: t, at: under.at, declared: under.declared}
		}
	}
	return nil
}
