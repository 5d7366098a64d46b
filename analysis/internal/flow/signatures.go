package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file finds the source types of what a call passes.

// declaredParam returns the view that the callee is declared to have of an argument.
func (c *call) declaredParam(k int) srctype.View {
	p := c.fn.p
	if callee := p.bodyOf(c.direct); callee != nil {
		if k >= len(callee.Params) {
			return srctype.View{}
		}
		return p.types.Values(callee.Function).View(ir.Value{Kind: ir.ParamValue, N: int64(k)})
	}
	called := c.called.Signature()
	if called == nil || hasAggregateParam(called) || isAggregate(called.Result) {
		return srctype.View{} // the arguments are not the parameters one for one
	}
	if k >= len(called.Params) || !called.Params[k].Is(srctype.Pointer) {
		return srctype.View{}
	}
	return srctype.ViewOf(called.Params[k].Elem())
}

// declaredType returns the source type of what an indirect call calls, or nil if that is not known or the
// call casts it to another.
func (c *call) declaredType() *srctype.Type {
	if c.callback || c.direct != ir.NoID {
		return nil
	}
	view := c.fn.view(c.callee)
	var found *srctype.Type
	for _, t := range append(view.Choices(), view.Outer) {
		if !t.Is(srctype.Func) || t.Coarse || t == found || !c.lowers(t.Signature()) {
			continue
		}
		if found != nil {
			return nil
		}
		found = t
	}
	return found
}

// lowers reports whether the call is what the compiler makes of a signature. How it passes a struct
// depends on the target, so any signature with one may be.
func (c *call) lowers(declared *srctype.Signature) bool {
	if hasAggregateParam(declared) || isAggregate(declared.Result) {
		return true
	}
	lowered := c.fn.p.types.OfIR(c.instr().Elem).Signature()
	travelsAs := func(a, b *srctype.Type) bool { return a == b || a != nil && b.Is(a.Kind) && b.Size == a.Size }
	return slices.EqualFunc(declared.Params, lowered.Params, travelsAs) && travelsAs(declared.Result, lowered.Result)
}
