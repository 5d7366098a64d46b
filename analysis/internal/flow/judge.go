package flow

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A guard is wrong only with evidence that a person can follow:
//
//  1. One pointer is used as two types that no object has together, with no test between.
//  2. Objects reach the guard, and none fits.
//  3. An object that does not fit reaches the guard, no test stands in its way, and the way has no
//     doubtful merge. If it leads through memory, no other guard expects the object there.
//  4. The guard is tested for a tag that only other types or members are ever stored with (tags.go).

// decide looks for evidence against a guard that is not proved.
func (c *claim) decide() {
	if c.union != nil {
		c.Accepts = c.union.accepts()
	}
	if c.Status == Proved {
		return
	}
	c.Library = !c.mayBeUsers()
	if c.Fault == nil && !c.Library {
		c.Fault = c.judge()
	}
	c.Fault = c.placeFault(c.Fault)
}

// judge returns the evidence against a guard, or nil.
func (c *claim) judge() *Fault {
	switch {
	case c.Kind == Member:
		return c.judgeMember()
	case c.Kind == Call:
		return c.judgeCall()
	case c.Directive == vaArg:
		return c.judgeFetch()
	case c.Type == nil:
		return c.judgeInContexts()
	case c.Fresh || c.Pointer.Kind == ir.NoValue:
		return nil
	}
	if c.Kind == Cast && c.fn.p.declared && c.isTestedByHeader() {
		return c.judgeTag()
	}
	fault := c.judgeArrivals(c.search())
	if fault == nil && c.Kind == Cast {
		fault = cmp.Or(c.judgeTag(), c.judgeEarlierUse())
	}
	if fault != nil {
		fault.Repeats = c.repeats
	}
	return fault
}

// isTestedByHeader reports whether the object is looked at as some other type before the cast. Such a
// test protects the guard from whatever arrives, so no search is needed.
func (c *claim) isTestedByHeader() bool {
	throughOtherType := func(load ir.Value) bool { return c.fn.view(c.fn.operand(int32(load.N), 0)).Outer != c.Type }
	q := testQuery{fn: c.fn, at: c.at, pointer: c.Pointer, tells: throughOtherType, objectOnly: true, ignoresIdentity: true}
	return c.Type.IsRecord() && q.run() == direct
}

// judgeEarlierUse applies rule 1.
func (c *claim) judgeEarlierUse() *Fault {
	fn := c.fn
	fits := func(a *arrival) bool { return a.fit.Holds() || a.fit == srctype.Storage }
	// Storage that is first written as the new type is reused.
	if fn.Instrs[c.at].Op != ir.OpLoad || slices.ContainsFunc(c.search().arrivals, fits) {
		return nil
	}
	const reach = 32
	pointer, _ := fn.spell(c.Pointer)
	index := slices.Index(fn.claims, c)
	for _, before := range slices.Backward(fn.claims[max(0, index-reach):index]) {
		if before.Kind != Cast || !before.Used || before.Fresh || before.Type == c.Type {
			continue
		}
		earlier, base := fn.spell(before.Pointer)
		if earlier.base != pointer.base || earlier.stride != 0 || pointer.stride != 0 || !fn.dominates(before.at, c.at) {
			continue
		}
		isSame := pointer.offset+c.Offset == earlier.offset+before.Offset && fn.keepsValue(base, before.at, c.at)
		if !isSame || fitOfPart(before.Type, shift{}, c.Type, true) != srctype.Mismatch {
			continue
		}
		q := testQuery{fn: fn, at: c.at, pointer: c.Pointer}
		if q.run() == unrelated && before.judgeArrivals(before.search()) == nil {
			return &Fault{Origin: before.Cast, Site: ir.NoID, Type: before.Type, Use: c.At, Certain: true}
		}
	}
	return nil
}

// keepsValue reports whether a pointer of one spelling is surely the same at two instructions.
func (fn *function) keepsValue(base ir.Value, from, to int32) bool {
	if fn.instr(base, ir.OpLoad) == nil || fn.isVariableLoad(base) {
		return true
	}
	writes := func(in ir.Instr) bool { return in.Op.IsCall() || in.Op == ir.OpStore && fn.variableOf(&in) == none }
	return from < to && fn.BlockOf(from) == fn.BlockOf(to) && !slices.ContainsFunc(fn.Instrs[from:to], writes)
}

// judgeCall looks for a function with another signature that reaches a call.
func (c *claim) judgeCall() *Fault {
	p := c.fn.p
	if c.call.direct == ir.NoID && len(c.call.suspects) == 0 && !c.call.hasMisfit() {
		return nil
	}
	s := *c.search()
	s.arrivals = slices.Clone(s.arrivals)
	for i, a := range s.arrivals {
		if a.fn == nil || p.functionNamed(a.value) == ir.NoID {
			continue
		}
		judged := *a
		judged.t = p.types.OfGlobal(a.origin)
		judged.fit = c.call.fitOf(a.origin)
		s.arrivals[i] = &judged
	}
	// The graph rules out functions that only share a location with the right ones.
	s.arrivals = slices.DeleteFunc(s.arrivals, func(a *arrival) bool {
		if !a.t.Is(srctype.Func) {
			return a.fn != nil
		}
		return !slices.Contains(c.call.targets, a.origin) && !slices.Contains(c.call.suspects, a.origin)
	})
	fault := c.judgeArrivals(&s)
	if fault != nil {
		fault.Site = ir.NoID
	}
	return fault
}
