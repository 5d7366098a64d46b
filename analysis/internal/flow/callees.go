package flow

import (
	"math/bits"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A carrier is something that holds pointers across functions: a parameter, the result of a function,
// or a group of locations.
type carrier struct {
	fn    *function
	param int // -1 for the result
	group *group
}

// A functionSet is the functions that a carrier or a call may hold.
type functionSet struct {
	words   []uint64 // a bit for each function whose address was met
	vague   bool     // it may also hold any other function
	targets []*functionSet
	queued  bool
}

// A functionFlow moves functions forward to the indirect calls. It is built backward from those calls,
// so it has only the carriers that matter.
type functionFlow struct {
	p        *program
	sets     map[carrier]*functionSet
	unbuilt  []carrier
	all      []*functionSet
	bitOf    map[ir.ID]int
	ids      []ir.ID
	possible map[*function][]*call // the calls that the graph lets reach each function
}

// findCallees gives each call its targets, and each function its callers.
func (p *program) findCallees() {
	indirect := p.startCallees()
	if p.declared {
		p.narrowCallees(indirect)
	}
	for _, c := range indirect {
		if c.vague {
			c.keepDeclaredSignature()
		}
	}
	shared := idLists{}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if c.direct == ir.NoID {
				c.targets = shared.intern(c.targets)
			}
			for _, id := range c.targets {
				if callee := p.bodyOf(id); callee != nil {
					callee.addCaller(c)
				}
			}
		}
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

// startCallees gives each call the functions that the graph and the machine's signature allow, and
// returns the calls through pointers that are not virtual.
func (p *program) startCallees() (indirect []*call) {
	var escaped []ir.ID
	for id := range ir.ID(len(p.symbols)) {
		if p.m.Globals[id].Kind == ir.Func && p.graph.Escaped(id) {
			escaped = append(escaped, id)
		}
	}
	callable := map[[2]ir.TypeID]bool{}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if c.direct != ir.NoID {
				c.targets = []ir.ID{c.direct}
				continue
			}
			candidates, external := p.graph.Callees(fn.id(c.at))
			if external {
				candidates = slices.Concat(candidates, escaped)
			}
			if slot, receiver, ok := c.virtualSlot(); ok {
				c.virtual = true
				candidates = intersect(c.virtualTargets(slot, receiver), candidates)
			} else {
				c.vague = true
				indirect = append(indirect, c)
			}
			for _, id := range candidates {
				if c.callback && id != p.functionNamed(fn.Callee(c.instr())) || !c.callback && c.canRun(id, callable) {
					c.targets = append(c.targets, id)
				} else if !c.callback && !c.virtual && !external && !p.declared {
					c.suspects = append(c.suspects, id)
				}
			}
			slices.Sort(c.targets)
			c.targets = slices.Compact(c.targets)
		}
	}
	return indirect
}

// canRun reports whether a function takes its arguments where the call puts them.
func (c *call) canRun(id ir.ID, known map[[2]ir.TypeID]bool) bool {
	p := c.fn.p
	key := [2]ir.TypeID{p.m.Globals[id].Type, c.instr().Elem}
	ok, found := known[key]
	if !found {
		ok = p.m.Globals[id].Kind != ir.Func || !srctype.Callable(p.types.OfIR(key[0]), p.types.OfIR(key[1])).Wrong()
		known[key] = ok
	}
	return ok
}

// keepDeclaredSignature narrows the targets by source types, where the flow cannot.
func (c *call) keepDeclaredSignature() {
	called := c.declaredType()
	if called == nil {
		return
	}
	c.targets = slices.DeleteFunc(c.targets, func(id ir.ID) bool {
		return !slices.Contains(c.flowing, id) && !c.fn.p.hasSignature(id, called)
	})
}

// hasSignature reports whether a function may be called as some type without breaking any rule.
func (p *program) hasSignature(id ir.ID, called *srctype.Type) bool {
	actual := p.types.OfGlobal(id)
	fit := srctype.Callable(actual, called)
	return fit.Holds() || fit == srctype.Unsure || actual.Coarse && !fit.Wrong()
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

func (fn *function) addCaller(c *call) {
	fn.callers = append(fn.callers, c)
	if c.virtual || c.direct != ir.NoID && !c.callback {
		return
	}
	if fn.converted == nil {
		fn.converted = make([]bool, len(fn.Params))
	}
	for k := range fn.Params {
		fn.converted[k] = fn.converted[k] || c.declaredParam(k).Outer != fn.param(k).Outer
	}
}

func (p *program) narrowCallees(indirect []*call) {
	f := &functionFlow{p: p, sets: map[carrier]*functionSet{}, bitOf: map[ir.ID]int{}, possible: map[*function][]*call{}}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			for _, id := range c.targets {
				if callee := p.bodyOf(id); callee != nil {
					f.possible[callee] = append(f.possible[callee], c)
				}
			}
		}
	}
	sets := make([]*functionSet, len(indirect))
	for i, c := range indirect {
		sets[i] = f.newSet()
		f.flowInto(sets[i], c.fn, c.callee)
	}
	untyped := f.newSet()
	if p.storesAnywhere {
		f.flowStores(untyped, p.untyped.group)
	}
	for len(f.unbuilt) > 0 {
		next := f.unbuilt[len(f.unbuilt)-1]
		f.unbuilt = f.unbuilt[:len(f.unbuilt)-1]
		f.build(next)
	}
	f.propagate()
	anywhere := f.members(untyped)
	for i, c := range indirect {
		c.narrow(f.members(sets[i]), sets[i].vague, anywhere)
	}
}

// narrow keeps the targets that flow to the call. Those that are stored at a computed offset may be
// in any member of their type.
func (c *call) narrow(flowing []ir.ID, vague bool, anywhere []ir.ID) {
	p := c.fn.p
	candidates, external := p.graph.Callees(c.fn.id(c.at))
	c.flowing = flowing
	c.vague = vague || external && !p.graph.Closed()
	for _, id := range flowing {
		_, isCandidate := slices.BinarySearch(candidates, id)
		_, isTarget := slices.BinarySearch(c.targets, id)
		if !isTarget && !c.callback && (isCandidate || external && p.graph.Escaped(id)) {
			c.suspects = append(c.suspects, id)
		}
	}
	if c.vague {
		return
	}
	called := c.declaredType()
	c.targets = slices.DeleteFunc(c.targets, func(id ir.ID) bool {
		_, flows := slices.BinarySearch(flowing, id)
		_, isAnywhere := slices.BinarySearch(anywhere, id)
		return !flows && (!isAnywhere || called != nil && !p.hasSignature(id, called))
	})
}

func (f *functionFlow) newSet() *functionSet {
	set := &functionSet{}
	f.all = append(f.all, set)
	return set
}

// link lets the functions of a carrier flow into a set.
func (f *functionFlow) link(from carrier, to *functionSet) {
	set := f.sets[from]
	if set == nil {
		set = f.newSet()
		f.sets[from] = set
		f.unbuilt = append(f.unbuilt, from)
	}
	if n := len(set.targets); set != to && (n == 0 || set.targets[n-1] != to) {
		set.targets = append(set.targets, to)
	}
}

func (f *functionFlow) build(c carrier) {
	set := f.sets[c]
	switch {
	case c.group == f.p.untyped.group:
		set.vague = true
		f.flowStores(set, c.group)
	case c.group != nil:
		f.flowStores(set, c.group)
	case c.param < 0:
		for _, at := range c.fn.returns {
			f.flowInto(set, c.fn, c.fn.operand(at, 0))
		}
	default:
		set.vague = f.p.calledFromOutside(c.fn)
		for _, caller := range f.possible[c.fn] {
			f.flowInto(set, caller.fn, caller.arg(c.param))
		}
	}
}

// calledFromOutside reports whether code that the flow does not see may pass arguments to a function.
func (p *program) calledFromOutside(fn *function) bool {
	g := &p.m.Globals[fn.ID]
	exported := g.Linkage != ir.Internal && g.Linkage != ir.Private
	return p.graph.Escaped(fn.ID) || exported && (!p.graph.Closed() || !p.hasMain() || g.Name == "main")
}

func (p *program) hasMain() bool {
	id, ok := p.m.Lookup("main")
	return ok && p.m.Globals[id].Body != nil
}

func (f *functionFlow) flowStores(to *functionSet, g *group) {
	for _, l := range g.locations {
		for _, s := range l.stores {
			f.flowInto(to, s.fn, s.value)
		}
	}
}

// flowInto lets the functions that a value may be flow into a set.
func (f *functionFlow) flowInto(to *functionSet, fn *function, v ir.Value) {
	p := f.p
	isData := func(v ir.Value, _ shift) bool {
		t := fn.view(v).Outer
		return !t.SaysNothing() && t.Kind != srctype.Func && !fn.isVariableLoad(v)
	}
	for _, r := range fn.rootsUntil(v, isData) {
		load := fn.instr(r.value, ir.OpLoad)
		c := fn.callOf(r.value)
		switch {
		case r.stopped, fn.instr(r.value, ir.OpAlloca) != nil, fn.isSmallNumber(r.value):
		case p.functionNamed(r.value) != ir.NoID:
			f.add(to, p.functionNamed(r.value))
		case r.value.Kind == ir.GlobalValue && p.m.Globals[r.value.N].Kind == ir.Variable:
		case r.value.Kind == ir.ParamValue:
			f.link(carrier{fn: fn, param: int(r.value.N)}, to)
		case load != nil:
			f.link(carrier{group: fn.locationOf(load).group}, to)
		case c != nil:
			f.flowResult(to, c)
		default:
			to.vague = true
		}
	}
}

// isSmallNumber recognises a marker such as (void (*)(void *))-1.
func (fn *function) isSmallNumber(v ir.Value) bool {
	x, _ := fn.p.m.Expr(fn.Function, v)
	return x.Op == ir.OpIntToPtr && x.Operands[0].Kind == ir.IntValue
}

func (f *functionFlow) flowResult(to *functionSet, c *call) {
	if c.direct == ir.NoID {
		_, external := f.p.graph.Callees(c.fn.id(c.at))
		to.vague = to.vague || external
	}
	for _, id := range c.targets {
		if callee := f.p.bodyOf(id); callee != nil {
			f.link(carrier{fn: callee, param: -1}, to)
		} else if !f.p.symbols[id].model.IsAllocator() {
			to.vague = true
		}
	}
}

func (f *functionFlow) add(set *functionSet, id ir.ID) {
	bit, ok := f.bitOf[id]
	if !ok {
		bit = len(f.ids)
		f.bitOf[id] = bit
		f.ids = append(f.ids, id)
	}
	set.grow(bit/64 + 1)
	set.words[bit/64] |= 1 << (bit % 64)
}

func (s *functionSet) grow(words int) {
	if len(s.words) < words {
		s.words = append(s.words, make([]uint64, words-len(s.words))...)
	}
}

// absorb adds the functions of another set, and reports whether any was new.
func (s *functionSet) absorb(other *functionSet) bool {
	changed := other.vague && !s.vague
	s.vague = s.vague || other.vague
	s.grow(len(other.words))
	for i, word := range other.words {
		changed = changed || word&^s.words[i] != 0
		s.words[i] |= word
	}
	return changed
}

func (f *functionFlow) propagate() {
	// The sets were made from the calls backward, so the last ones are nearest to the sources.
	queue := slices.Clone(f.all)
	slices.Reverse(queue)
	for _, set := range queue {
		set.queued = true
	}
	for i := 0; i < len(queue); i++ {
		set := queue[i]
		set.queued = false
		for _, target := range set.targets {
			if target.absorb(set) && !target.queued {
				target.queued = true
				queue = append(queue, target)
			}
		}
	}
}

// members returns the functions of a set, in order.
func (f *functionFlow) members(set *functionSet) []ir.ID {
	var ids []ir.ID
	for i, word := range set.words {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, f.ids[i*64+bits.TrailingZeros64(word)])
		}
	}
	slices.Sort(ids)
	return ids
}
