package flow

import (
	"encoding/binary"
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
	foreign bool     // it may also hold functions from outside the module
	targets []*functionSet
	queued  bool
}

// A functionFlow moves functions forward to the indirect calls. It is built backward from those calls,
// so it has only the carriers that matter.
type functionFlow struct {
	p        *program
	sets     map[carrier]*functionSet
	ofCall   map[*call]*functionSet // of the calls through pointers that are not virtual
	anywhere *functionSet           // the functions that may be stored at a computed offset, and so in any member
	waiting  []link
	unbuilt  []carrier
	all      []*functionSet
	bitOf    map[ir.ID]int
	ids      []ir.ID
	escaped  map[*srctype.Type][]ir.ID // by signature
	possible [][]*call                 // by symbol: the calls that the graph lets reach it
	lists    idLists
	narrowed map[narrowing]callees
}

// narrowCallees keeps only the targets that flow to each of some calls.
func (p *program) narrowCallees(indirect []*call, lists idLists) {
	f := &functionFlow{
		p:        p,
		sets:     map[carrier]*functionSet{},
		ofCall:   map[*call]*functionSet{},
		bitOf:    map[ir.ID]int{},
		possible: p.findCallers(p.groupByTargets()),
		lists:    lists,
		narrowed: map[narrowing]callees{},
	}
	for _, c := range indirect {
		f.ofCall[c] = f.newSet()
		// In an open module, outside code may have stored what the call loads.
		_, external := p.graph.Callees(c.fn.id(c.at))
		f.ofCall[c].vague = external && !p.graph.Closed()
	}
	for _, c := range indirect {
		f.flowInto(f.ofCall[c], c.fn, c.callee)
	}
	f.anywhere = f.newSet()
	if p.storesAnywhere {
		f.flowStores(f.anywhere, p.untyped.group)
	}
	for {
		for len(f.unbuilt) > 0 {
			next := f.unbuilt[len(f.unbuilt)-1]
			f.unbuilt = f.unbuilt[:len(f.unbuilt)-1]
			f.build(next)
		}
		f.propagate()
		if !f.connect() {
			break
		}
	}
	for _, c := range indirect {
		f.narrow(c)
	}
}

// A link is the flow through an indirect call, which waits until a function is found to reach the call.
type link struct {
	call   *call
	target ir.ID
	flows  bool // only a function that flows to the call will do
	make   func()
}

// through runs makeLink once it is known that a call may run a function.
func (f *functionFlow) through(c *call, target ir.ID, makeLink func()) {
	if f.ofCall[c] == nil {
		makeLink()
	} else {
		f.waiting = append(f.waiting, link{c, target, false, makeLink})
	}
}

// connect makes the links whose function has come, and reports whether there were any.
func (f *functionFlow) connect() bool {
	waiting := f.waiting
	f.waiting = nil
	connected := false
	for _, l := range waiting {
		if f.has(f.ofCall[l.call], l.target) || !l.flows && f.reaches(l.call, l.target) {
			l.make()
			connected = true
		} else {
			f.waiting = append(f.waiting, l)
		}
	}
	return connected
}

// reaches reports whether a function, which the graph allows, may come to a call. One that comes in a
// way that the flow does not follow must have the declared signature.
func (f *functionFlow) reaches(c *call, id ir.ID) bool {
	set := f.ofCall[c]
	if f.has(set, id) {
		return true
	}
	if c.called == nil {
		return set.vague
	}
	return (set.vague || f.has(f.anywhere, id)) && f.p.hasSignature(id, c.called)
}

func (f *functionFlow) has(set *functionSet, id ir.ID) bool {
	bit, ok := f.bitOf[id]
	return ok && bit/64 < len(set.words) && set.words[bit/64]&(1<<(bit%64)) != 0
}

// A narrowing is all that the last targets of a call depend on.
type narrowing struct {
	candidates, targets listKey
	external, callback  bool
	called              *srctype.Type
	flowing             string // the words of its set
	vague               bool
}

// narrow keeps the targets that reach a call.
func (f *functionFlow) narrow(c *call) {
	set := f.ofCall[c]
	candidates, external := f.p.graph.Callees(c.fn.id(c.at))
	flowing, _ := binary.Append(nil, binary.NativeEndian, set.words) // numbers always encode
	key := narrowing{keyOf(candidates), keyOf(c.targets), external, c.callback, c.called, string(flowing), set.vague}
	answer, ok := f.narrowed[key]
	if !ok {
		for _, id := range f.members(set) {
			_, isTarget := slices.BinarySearch(c.targets, id)
			if !isTarget && !c.callback && f.p.graphAllows(id, candidates, external) {
				answer.suspects = append(answer.suspects, id)
			}
		}
		reaching := slices.DeleteFunc(slices.Clone(c.targets), func(id ir.ID) bool { return !f.reaches(c, id) })
		answer.targets = f.lists.intern(reaching)
		f.narrowed[key] = answer
	}
	c.targets = answer.targets
	c.suspects = answer.suspects
	c.vague = set.vague
	c.foreign = set.foreign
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
		set.vague = true // so many functions are cast to void * that listing them would tell nothing
	case c.group != nil:
		set.vague = c.group.loose
		f.flowStores(set, c.group)
	case c.param < 0:
		for _, at := range c.fn.returns {
			f.flowInto(set, c.fn, c.fn.operand(at, 0))
		}
	default:
		if f.p.calledFromOutside(c.fn) {
			f.flowFromOutside(set, c.fn.param(c.param).Outer)
		}
		for _, caller := range f.possible[c.fn.ID] {
			f.through(caller, c.fn.ID, func() { f.flowArgument(set, caller, c.fn, c.param) })
		}
	}
}

// flowArgument lets an argument flow into a parameter. A call that has the function only because nothing
// rules it out would bring arguments that are meant for others.
func (f *functionFlow) flowArgument(to *functionSet, c *call, callee *function, k int) {
	if set := f.ofCall[c]; set != nil && set.vague && c.called == nil && !f.has(set, callee.ID) {
		f.flowFromOutside(to, callee.param(k).Outer)
		f.waiting = append(f.waiting, link{c, callee.ID, true, func() { f.flowInto(to, c.fn, c.arg(k)) }})
		return
	}
	f.flowInto(to, c.fn, c.arg(k))
}

// flowFromOutside adds what unseen code may pass as a pointer to some type. It is taken to pass a
// function that escaped only as what it is.
func (f *functionFlow) flowFromOutside(to *functionSet, declared *srctype.Type) {
	if !declared.Is(srctype.Func) {
		to.vague = true
		return
	}
	to.foreign = true
	if f.escaped == nil {
		f.escaped = map[*srctype.Type][]ir.ID{}
		for _, fn := range f.p.functions {
			if f.p.graph.Escaped(fn.ID) {
				t := f.p.types.OfGlobal(fn.ID)
				f.escaped[t] = append(f.escaped[t], fn.ID)
			}
		}
	}
	for _, id := range f.escaped[declared] {
		f.add(to, id)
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
	if _, external := f.p.graph.Callees(c.fn.id(c.at)); external && c.direct == ir.NoID {
		f.flowFromOutside(to, c.fn.view(c.fn.result(c.at)).Outer)
	}
	for _, id := range c.targets {
		if callee := f.p.bodyOf(id); callee != nil {
			f.through(c, id, func() { f.link(carrier{fn: callee, param: -1}, to) })
		} else if !f.p.symbols[id].model.IsAllocator() {
			f.through(c, id, func() { to.vague = true })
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
	changed := other.vague && !s.vague || other.foreign && !s.foreign
	s.foreign = s.foreign || other.foreign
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
