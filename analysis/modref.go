package analysis

import (
	"iter"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

const readAndModified = Read | Modified

// ModRef reports whether a call (or load, store) may write and read the objects that p points into.
func (r *Result) ModRef(at ir.ID, p Pointer) (mod, ref bool) {
	fn := r.functionAt(at)
	if fn == nil {
		return false, false
	}
	flags := variableEffect(fn, at, p)
	for i := range fn.Ops {
		if fn.Ops[i].At != at {
			continue
		}
		for touched, effect := range r.effects(fn, &fn.Ops[i]) {
			if r.SameNode(p, touched) {
				flags |= effect
			}
		}
	}
	if fn.Body.Instrs[at-fn.Body.First].Op.IsCall() {
		isKept := r.isKept(p)
		cloned, ok := r.clonedEffects(fn, at, p)
		if !ok || isKept {
			cloned = r.calleeEffects(at, p, isKept || p.escapes())
		}
		flags |= cloned
	}
	return flags&Modified != 0, flags&Read != 0
}

// variableEffect returns what an instruction does to a variable that p is the address of.
func variableEffect(fn *solve.Function, at ir.ID, p Pointer) Flags {
	i, ok := fn.AccessAt(at)
	if !ok || fn.Accesses[i].Variable < 0 {
		return 0
	}
	variable := fn.Sites[fn.Accesses[i].Variable].At
	switch {
	case !slices.ContainsFunc(p.nodeless, func(object nodeless) bool { return object.id == variable }):
		return 0
	case fn.Body.Instrs[at-fn.Body.First].Op == ir.OpLoad:
		return Read
	default:
		return Modified
	}
}

// effects yields the objects that an operation reads or writes itself.
func (r *Result) effects(fn *solve.Function, op *lower.Op) iter.Seq2[Pointer, Flags] {
	at := func(address lower.Pointer) Pointer { return r.objectsAt(fn, address) }
	return func(yield func(Pointer, Flags) bool) {
		switch {
		case op.Kind == lower.Load:
			yield(at(op.Address), Read)
		case op.Kind == lower.Free, op.Kind == lower.Store && op.Traits&lower.Initial == 0:
			yield(at(op.Address), Modified)
		case op.Kind == lower.Copy:
			// The load and the store of a raw move are operations of their own, and this is the store's.
			isMove := !fn.Body.Instrs[op.At-fn.Body.First].Op.IsCall()
			if !isMove && yield(at(op.Address), Modified) {
				yield(at(op.Value), Read)
			}
		}
	}
}

// isKept reports whether a library may hold on to one of the objects of p.
func (r *Result) isKept(p Pointer) bool {
	objects := p.Objects()
	for c := range r.solution.AllComponents {
		for _, fn := range c.Functions {
			for i := range fn.Ops {
				if op := &fn.Ops[i]; op.Kind == lower.Keep && r.mayShare(objects, r.objectsAt(fn, op.Address).Objects()) {
					return true
				}
			}
		}
	}
	return false
}

// objectsAt returns a pointer to anywhere in the objects of an address.
func (r *Result) objectsAt(fn *solve.Function, address lower.Pointer) Pointer {
	p := Pointer{result: r}
	p.addRefs(fn, address)
	for i := range p.homes {
		p.homes[i].Offsets = memory.Anywhere
	}
	return p
}

// calleeEffects returns what all functions that a call may run, directly or not, do to the objects of p.
// With escapes, any library function may have their address.
func (r *Result) calleeEffects(at ir.ID, p Pointer, escapes bool) (flags Flags) {
	objects := p.Objects()
	visited := map[ir.ID]bool{}
	calls := []ir.ID{at}
	for next := 0; next < len(calls) && flags != readAndModified; next++ {
		call := r.Callees(calls[next])
		body, in := r.module.Instr(call.At)
		if call.External || body.Callee(in).Kind == ir.AsmValue {
			return readAndModified // unseen code may call any function that escaped
		}
		isIndirect := r.program.Callee(body.Callee(in)) == ir.NoID
		for _, id := range call.Callees {
			callee := r.solution.Called(id)
			switch {
			case callee == nil && r.hasHiddenEffects(id, escapes, isIndirect):
				if escapes {
					return readAndModified
				}
				flags |= p.Flags() & readAndModified
			case callee != nil && !visited[id]:
				visited[id] = true
				flags |= r.ownEffects(callee, objects)
				calls = appendCalls(calls, callee.Body)
			}
		}
	}
	return flags
}

// hasHiddenEffects reports whether a function without a body may touch an object in ways that the
// operations of its caller do not show. Those of a call through a pointer show none.
func (r *Result) hasHiddenEffects(id ir.ID, objectEscapes, isIndirect bool) bool {
	symbol := &r.program.Symbols[id]
	if symbol.IsMarker || r.module.Globals[id].IsIntrinsic() {
		return false
	}
	return symbol.Model == nil || objectEscapes || isIndirect && len(symbol.Model.Effects) > 0
}

// ownEffects returns what the operations of one function do to some objects.
func (r *Result) ownEffects(fn *solve.Function, objects *Objects) (flags Flags) {
	for i := range fn.Ops {
		for touched, effect := range r.effects(fn, &fn.Ops[i]) {
			if flags&effect == 0 && r.mayShare(objects, touched.Objects()) {
				flags |= effect
			}
		}
	}
	return flags
}

func appendCalls(calls []ir.ID, body *ir.Function) []ir.ID {
	for i := range body.Instrs {
		if body.Instrs[i].Op.IsCall() {
			calls = append(calls, body.First+ir.ID(i))
		}
	}
	return calls
}

// clonedEffects is calleeEffects for objects that only fn and its callees know. The clone of the
// callee's summary then tells what happens in this one context. It reports false for other objects.
func (r *Result) clonedEffects(fn *solve.Function, at ir.ID, p Pointer) (flags Flags, ok bool) {
	c := fn.Component
	isKnownElsewhere := func(h solve.Home) bool {
		return h.Graph != c.Graph || h.Graph.Live(h.Node) || h.Graph.Shared(h.Node) || h.Context().Flags&dsgraph.Partial != 0
	}
	isRecursive := func(id ir.ID) bool {
		callee := r.solution.Called(id)
		return callee != nil && callee.Component == c
	}
	if slices.ContainsFunc(p.homes, isKnownElsewhere) || p.escapes() || len(p.constants()) > 0 ||
		slices.ContainsFunc(r.Callees(at).Callees, isRecursive) {
		return 0, false
	}
	for _, clone := range c.Clones {
		if clone.At != at {
			continue
		}
		for _, pair := range clone.Pairs {
			cloned := Pointer{result: r, homes: []solve.Home{solve.HomeOf(c.Graph, pair.Caller.Place(memory.Anywhere))}}
			if r.SameNode(p, cloned) {
				flags |= clone.Callee.Graph.Node(pair.Callee).Flags & readAndModified
			}
		}
	}
	return flags, true
}
