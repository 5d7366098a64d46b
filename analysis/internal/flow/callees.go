package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// In a large class hierarchy, thousands of calls each have thousands of targets. So nothing here is done
// for each pair of a call and a target. Calls that ask the same question share the lists of its answer,
// and no list is changed once it is made.

// findCallees gives each call its targets, and each function its callers.
func (p *program) findCallees() {
	lists := idLists{}
	indirect := p.startCallees(lists)
	if p.declared {
		p.narrowCallees(indirect, lists)
	}
	groups := p.groupByTargets()
	for id, callers := range p.findCallers(groups) {
		if len(callers) > 0 {
			p.symbols[id].function.callers = callers
		}
	}
	for _, group := range groups {
		p.noteConversions(group)
		group.noteMisfits()
	}
}

// idLists keeps one copy of each list of IDs, by a hash of it.
type idLists map[uint64][][]ir.ID

func (lists idLists) intern(ids []ir.ID) []ir.ID {
	const prime = 0x100000001b3
	hash := uint64(len(ids))
	for _, id := range ids {
		hash = (hash ^ uint64(id)) * prime
	}
	for _, known := range lists[hash] {
		if slices.Equal(known, ids) {
			return known
		}
	}
	lists[hash] = append(lists[hash], ids)
	return ids
}

// A listKey tells shared lists apart without reading them.
type listKey struct {
	first  *ir.ID
	length int
}

func keyOf(ids []ir.ID) listKey {
	if len(ids) == 0 {
		return listKey{}
	}
	return listKey{&ids[0], len(ids)}
}

// callees is the answer to a question about a call.
type callees struct{ targets, suspects []ir.ID }

// A calleeQuestion is all that the first targets of an indirect call depend on.
type calleeQuestion struct {
	candidates listKey // what the graph allows
	external   bool    // and every function that escaped
	signature  ir.TypeID
	called     *srctype.Type

	callback bool
	library  ir.ID // the function that makes the callback

	virtual bool
	dispatch
}

// A calleeFinder answers those questions.
type calleeFinder struct {
	p        *program
	lists    idLists
	escaped  []ir.ID
	answers  map[calleeQuestion]callees
	inSlot   map[dispatch][]ir.ID
	callable map[[2]ir.TypeID]bool // by the type of a function and that of a call
}

// startCallees gives each call the functions that the graph and the signatures allow, and returns the
// calls through pointers that are not virtual.
func (p *program) startCallees(lists idLists) (indirect []*call) {
	f := calleeFinder{
		p:        p,
		lists:    lists,
		answers:  map[calleeQuestion]callees{},
		inSlot:   map[dispatch][]ir.ID{},
		callable: map[[2]ir.TypeID]bool{},
	}
	all := make([]ir.ID, len(p.symbols)) // each direct call has one element of it
	for id := range ir.ID(len(p.symbols)) {
		all[id] = id
		if p.m.Globals[id].Kind == ir.Func && p.graph.Escaped(id) {
			f.escaped = append(f.escaped, id)
		}
	}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if c.direct != ir.NoID {
				c.targets = slices.Clip(all[c.direct : c.direct+1])
				continue
			}
			f.start(c)
			if !c.virtual {
				indirect = append(indirect, c)
			}
		}
	}
	return indirect
}

func (f *calleeFinder) start(c *call) {
	candidates, external := f.p.graph.Callees(c.fn.id(c.at))
	q := calleeQuestion{candidates: keyOf(candidates), external: external, signature: c.instr().Elem, callback: c.callback}
	if c.callback {
		q.library = f.p.functionNamed(c.fn.Callee(c.instr()))
	}
	if slot, receiver, ok := c.virtualSlot(); ok {
		q.virtual = true
		q.dispatch = c.dispatchOf(slot, receiver)
	} else if !f.p.declared {
		q.called = c.called // there will be no flow, so source types are all that narrows the targets
	}
	answer, ok := f.answers[q]
	if !ok {
		answer = f.answer(q, candidates)
		f.answers[q] = answer
	}
	c.targets = answer.targets
	c.suspects = answer.suspects
	c.virtual = q.virtual
	c.vague = !q.virtual
}

func (f *calleeFinder) answer(q calleeQuestion, candidates []ir.ID) callees {
	switch {
	case q.virtual:
		candidates = f.allowedInSlot(q, candidates)
	case q.external:
		candidates = slices.Concat(candidates, f.escaped)
		slices.Sort(candidates)
		candidates = slices.Compact(candidates)
	}
	var targets, suspects []ir.ID
	for _, id := range candidates {
		switch {
		case q.callback:
			if id != q.library {
				targets = append(targets, id)
			}
		case f.canRun(id, q.signature):
			if q.called == nil || f.p.hasSignature(id, q.called) {
				targets = append(targets, id)
			}
		case !q.virtual && !q.external && !f.p.declared:
			suspects = append(suspects, id)
		}
	}
	return callees{f.lists.intern(targets), suspects}
}

// allowedInSlot returns the functions that a virtual call may find in its slot, and that the graph allows.
func (f *calleeFinder) allowedInSlot(q calleeQuestion, candidates []ir.ID) (allowed []ir.ID) {
	inSlot, ok := f.inSlot[q.dispatch]
	if !ok {
		inSlot = f.p.virtualTargets(q.dispatch)
		f.inSlot[q.dispatch] = inSlot
	}
	for _, id := range inSlot {
		if f.p.graphAllows(id, candidates, q.external) {
			allowed = append(allowed, id)
		}
	}
	return allowed
}

// graphAllows reports whether a function is among the callees that the graph gives a call.
func (p *program) graphAllows(id ir.ID, candidates []ir.ID, external bool) bool {
	if external && p.graph.Escaped(id) {
		return true
	}
	_, found := slices.BinarySearch(candidates, id)
	return found
}

// canRun reports whether a function takes its arguments where a call of some type puts them.
func (f *calleeFinder) canRun(id ir.ID, signature ir.TypeID) bool {
	g := &f.p.m.Globals[id]
	if g.Kind != ir.Func {
		return true
	}
	key := [2]ir.TypeID{g.Type, signature}
	ok, found := f.callable[key]
	if !found {
		ok = !srctype.Callable(f.p.types.OfIR(g.Type), f.p.types.OfIR(signature)).Wrong()
		f.callable[key] = ok
	}
	return ok
}

// hasSignature reports whether a function may be called as some type without breaking any rule.
func (p *program) hasSignature(id ir.ID, called *srctype.Type) bool {
	actual := p.types.OfGlobal(id)
	fit := srctype.Callable(actual, called)
	// Where the flow cannot show which functions are cast, any that takes pointers alike may be.
	return fit.Holds() || fit == srctype.Unsure || (actual.Coarse || !p.declared && takesVoid(actual, called)) && !fit.Wrong()
}

// takesVoid reports whether two signatures have a pointer to different types only where one has void *.
func takesVoid(a, b *srctype.Type) bool {
	first, second := a.Signature().Params, b.Signature().Params
	for i := range min(len(first), len(second)) {
		if first[i].Is(srctype.Pointer) && !srctype.Fits(first[i], 0, second[i]).Holds() {
			return false
		}
	}
	return true
}

// intersect returns the members of a, which is in order, that b has too.
func intersect(a, b []ir.ID) []ir.ID {
	var both []ir.ID
	for _, id := range b {
		if _, found := slices.BinarySearch(a, id); found {
			both = append(both, id)
		}
	}
	return both
}
