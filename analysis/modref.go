package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// ModRef reports whether a call (or load, store) may write and read the objects that p points into.
func (r *Result) ModRef(at ir.ID, p Pointer) (mod, ref bool) {
	body, in := r.m.Instr(at)
	if body == nil {
		return false, false
	}
	fn := r.symbols[body.ID].function
	var flags Flags
	r.eachEffect(fn, at, func(q Pointer, f Flags) {
		if r.SameNode(p, q) {
			flags |= f
		}
	})
	if in.Op.IsCall() {
		flags |= r.calleeEffects(fn, at, p)
	}
	return flags&Modified != 0, flags&Read != 0
}

// eachEffect visits what an instruction of fn itself reads and writes, or all of them for NoID.
func (r *Result) eachEffect(fn *function, at ir.ID, visit func(Pointer, Flags)) {
	in := func(node dsgraph.NodeID) Pointer {
		return Pointer{r: r, homes: []home{homeOf(fn.component.graph, dsgraph.Place{Node: node, Offsets: dsgraph.Anywhere})}}
	}
	for i, a := range fn.accesses {
		if at != ir.NoID && a.at != at {
			continue
		}
		flags := Read | Modified
		switch fn.body.Instrs[a.at-fn.body.First].Op {
		case ir.OpLoad:
			flags = Read
		case ir.OpStore:
			flags = Modified
		default:
		}
		if a.variable >= 0 && at != ir.NoID {
			visit(Pointer{r: r, direct: []direct{{id: fn.sites[a.variable].at}}}, flags)
		}
		for _, t := range fn.touches(i) {
			visit(in(t.node), flags)
		}
	}
	for _, e := range fn.effects {
		if at == ir.NoID || e.at == at {
			visit(in(e.node), e.flags)
		}
	}
}

// calleeEffects returns what the functions that a call may run do to the objects of p.
func (r *Result) calleeEffects(fn *function, at ir.ID, p Pointer) (flags Flags) {
	if flags, ok := r.clonedEffects(fn, at, p); ok {
		return flags
	}
	objects, seen := p.Objects(), map[ir.ID]bool{}
	for calls := []ir.ID{at}; len(calls) > 0 && flags != Read|Modified; calls = calls[1:] {
		call := r.Callees(calls[0])
		if body, in := r.m.Instr(calls[0]); call.External || body.Callee(in).Kind == ir.AsmValue {
			return Read | Modified // unseen code may call any function that escaped
		}
		for _, id := range call.Callees {
			callee := r.bodyOf(id)
			if s := &r.symbols[id]; callee == nil && !s.marker && !isIntrinsic(&r.m.Globals[id]) && (s.model == nil || p.escapes() || len(call.Callees) > 1 && len(s.model.Effects) > 0) {
				flags |= p.Flags() & (Read | Modified)
				if p.escapes() {
					return Read | Modified
				}
			}
			if callee == nil || seen[id] {
				continue
			}
			seen[id] = true
			r.eachEffect(callee, ir.NoID, func(q Pointer, f Flags) {
				if flags&f != f && r.intersect(objects, q.Objects()) {
					flags |= f
				}
			})
			for i := range callee.body.Instrs {
				if callee.body.Instrs[i].Op.IsCall() {
					calls = append(calls, callee.body.First+ir.ID(i))
				}
			}
		}
	}
	return flags
}

// clonedEffects is calleeEffects for objects that only fn and its callees know, where the clone of
// the callee's summary tells.
func (r *Result) clonedEffects(fn *function, at ir.ID, p Pointer) (flags Flags, ok bool) {
	c := fn.component
	for _, h := range p.homes {
		if h.g != c.graph || h.g.Live(h.Node) || h.g.Shared(h.Node) || h.context().Flags&dsgraph.Partial != 0 {
			return 0, false
		}
	}
	if p.escapes() || len(p.constants()) > 0 {
		return 0, false
	}
	for _, id := range r.Callees(at).Callees {
		if callee := r.bodyOf(id); callee != nil && callee.component == c {
			return 0, false
		}
	}
	for _, call := range c.made {
		for i := 0; call.at == at && i < len(call.pairs); i++ {
			if r.SameNode(p, Pointer{r: r, homes: []home{homeOf(c.graph, call.pairs[i].Caller.Place(dsgraph.Anywhere))}}) {
				flags |= call.callee.graph.Node(call.pairs[i].Callee).Flags & (Read | Modified)
			}
		}
	}
	return flags, true
}
