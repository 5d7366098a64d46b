package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A Call is a call, and the functions that it may run.
type Call struct {
	At       ir.ID
	Callees  []ir.ID // in order
	External bool    // add functions outside the module, and those whose address escaped
}

// with returns c with the callees of another call too.
func (c Call) with(other Call) Call {
	c.External = c.External || other.External
	switch {
	case len(c.Callees) == 0:
		c.Callees = other.Callees // many calls share one list
	case len(other.Callees) > 0:
		c.Callees = slices.Concat(c.Callees, other.Callees)
		slices.Sort(c.Callees)
		c.Callees = slices.Compact(c.Callees)
	}
	return c
}

// Calls returns the indirect calls in ID order.
func (r *Result) Calls() []Call { return r.calls }

// Callees returns the functions that any call may run: the direct one, the targets of an indirect
// one, and the callbacks of a modelled one.
func (r *Result) Callees(at ir.ID) Call {
	if i, ok := slices.BinarySearchFunc(r.calls, at, func(c Call, at ir.ID) int { return cmp.Compare(c.At, at) }); ok {
		return r.calls[i]
	}
	call := Call{At: at}
	if body, in := r.module.Instr(at); body != nil && in.Op.IsCall() {
		if id := r.program.Callee(body.Callee(in)); id != ir.NoID {
			call.Callees = []ir.ID{id}
		}
	}
	return call.with(r.callbacks[at])
}

// findCalls lists the targets of the calls through pointers, and of the library's callbacks.
func (r *Result) findCalls() {
	r.callbacks = map[ir.ID]Call{}
	listed := map[*dsgraph.Sites][]ir.ID{}
	for fn := range r.solution.Functions {
		for i := range fn.Calls {
			switch site := &fn.Calls[i]; {
			case site.Callback:
				r.callbacks[site.At] = targetsOf(fn, site, listed).with(r.callbacks[site.At])
			case site.Callee == ir.NoID:
				r.calls = append(r.calls, targetsOf(fn, site, listed))
			}
		}
	}
	slices.SortStableFunc(r.calls, func(a, b Call) int { return cmp.Compare(a.At, b.At) })
}

// targetsOf returns the functions that the target of a call may be. It remembers the functions of
// each set of sites in listed.
func targetsOf(fn *solve.Function, site *lower.CallSite, listed map[*dsgraph.Sites][]ir.ID) Call {
	call := Call{At: site.At}
	for _, ref := range fn.Refs(site.Target) {
		h := fn.Home(ref)
		sites := h.Context().Sites
		if _, ok := listed[sites]; !ok {
			listed[sites] = slices.Sorted(solve.FunctionsIn(sites))
		}
		call = call.with(Call{Callees: listed[sites], External: h.Escaped()})
	}
	return call
}
