package flow

import (
	"sync"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file takes a search through memory, from a load to the stores that it may read.

// A pendingLoad waits until the shorter routes are followed.
type pendingLoad struct {
	fn *function
	at int32
	route
}

// A hop is a store that may feed a load. Whether the two are in one object can be told only when the
// callers are known that supply the stored pointer.
type hop struct {
	store  *store
	loaded func() owners

	stack  *frame // the calls that the store was looked at under, if inner is nil
	inner  *hop   // the same store, before the search went out to one more caller
	caller *call
}

// calls returns the calls that lead to the store.
func (h *hop) calls() *frame {
	if h.inner == nil {
		return h.stack
	}
	return h.inner.calls().below([]*call{h.caller})
}

// A closedHop is a hop whose callers are known. Its objects are compared only if something wrong arrives.
type closedHop struct {
	*hop
	next *closedHop

	once                     sync.Once
	meets, partial, disjoint bool
}

func (s *search) fromMemory(fn *function, at int32, r route) {
	address := fn.operand(at, 0)
	if fetch := fn.fetchAt(at); fetch != nil {
		s.fromVariadic(fetch, r)
		return
	}
	if name := fn.keptFor(address); name != "" {
		s.fromKept(name, r)
		return
	}
	if r.hops >= maxHops {
		s.unknown(r)
		return
	}
	l := fn.locationOf(&fn.Instrs[at])
	stack := r.stack
	loaded := sync.OnceValue(func() owners { return fn.ownersOf(address, 0, stack, l, false) })
	partner := r.companion
	if partner == nil {
		partner = fn.tagBeside(address, r.at)
	}
	from, _ := fn.spell(address)
	r.trail = &trail{kind: Loaded, fn: fn, at: at, value: fn.result(at), stack: r.stack, next: r.trail}
	r.hops++
	r.load = fn.id(at)
	r.companion = nil
	if len(l.copies) > 0 && r.stride == 1 && r.offset == 0 {
		r.shift = shift{}
		r.copied = true
		for _, st := range l.copies {
			s.fromStore(st, r, loaded, nil)
		}
		return
	}
	sources := s.p.sourcesOf(l)
	r.inUnion = r.inUnion || l.record != nil && l.held == nil
	if l.group.loose && (l.record == nil || l.cell != nil) || countStores(sources) == 0 {
		unsure := r
		unsure.unresolved = true
		s.unknown(unsure)
	}
	if countStores(sources) > s.budget/2 {
		s.cut = true
		return
	}
	for _, source := range sources {
		for _, st := range source.stores {
			if s.budget <= 0 {
				s.cut = true
				return
			}
			s.fromStore(st, r, loaded, partner.beside(from, st))
		}
	}
}

func countStores(locations []*location) int {
	n := 0
	for _, l := range locations {
		n += len(l.stores)
	}
	return n
}

// sourcesOf returns the locations whose stores a load may read.
func (p *program) sourcesOf(l *location) []*location {
	switch {
	case l == p.untyped:
		return p.cellList
	case l.record == nil:
		return append([]*location{l, p.untyped}, l.members...)
	case l.cell != nil:
		return []*location{l, l.cell}
	default:
		return []*location{l}
	}
}

// fromStore follows the value of a store, in each context in which its partner is the wanted one.
func (s *search) fromStore(st *store, r route, loaded func() owners, partner *pairing) {
	r.trail = &trail{kind: Stored, fn: st.fn, at: st.at, value: st.value, next: r.trail}
	r.at = st.at
	if st.frees {
		s.arrive(&arrival{route: r, fit: srctype.Storage, origin: ir.NoID, site: ir.NoID})
		return
	}
	follow := func(r route, stack *frame) {
		r.stack = stack
		r.hop = &hop{store: st, stack: stack, loaded: loaded}
		s.visit(st.fn, st.value, r)
	}
	if partner == nil {
		follow(r, nil)
		return
	}
	st.fn.eachConstant(partner.value, &s.budget, func(v ir.Value, stack *frame) {
		if v.Kind == ir.NoValue {
			follow(r, stack)
		} else if partner.accepts(v) {
			// Whichever object the two are in, they are loaded together.
			paired := partner.paired(r)
			paired.stack = stack
			s.visit(st.fn, st.value, paired)
		}
	})
}

// movesWithin reports whether a store only moves a pointer between the slots of one container, as
// growing or sorting it does. Following that would mix the contents of all such containers.
func (s *search) movesWithin(fn *function, v ir.Value, r route) bool {
	load := fn.instr(v, ir.OpLoad)
	if load == nil || r.hop == nil || r.hop.store.fn != fn || r.trail.kind != Stored {
		return false
	}
	l := fn.locationOf(load)
	if l != s.p.byPlace[r.hop.store.place] || l == s.p.untyped {
		return false
	}
	if l.record != nil && l.held.Elem() == l.record {
		return true // it links the nodes of one list
	}
	from, to := fn.baseParameter(fn.Operands(load)[0]), fn.baseParameter(r.hop.store.address)
	return from >= 0 && from == to
}

// throughReference handles a store of "*item", where item is a parameter, as in push_back(const T &item).
// It goes on in each caller, so that the container and the item stay together.
func (s *search) throughReference(fn *function, found root, r route) bool {
	load := fn.instr(found.value, ir.OpLoad)
	if load == nil || r.hop == nil || found.stopped || fn.locationOf(load).record != nil || r.stack.depth() >= maxStack {
		return false
	}
	outer, address := fn, fn.Operands(load)[0]
	for stack := r.stack; ; stack = stack.caller {
		base, _ := outer.onlyRoot(address)
		if base.value.Kind != ir.ParamValue {
			return false
		}
		if stack == nil {
			break
		}
		outer = stack.call.fn
		address = stack.call.arg(int(base.value.N))
	}
	if len(outer.callers) == 0 || len(outer.callers) > s.budget {
		return false
	}
	for _, c := range outer.callers {
		s.budget--
		next := r
		next.stack = r.stack.below([]*call{c})
		next.hop = &hop{store: r.hop.store, inner: r.hop, caller: c, loaded: r.hop.loaded}
		s.visitRoot(fn, found, next)
	}
	return true
}

// baseParameter returns the parameter that an address is reached from through loads, or -1.
func (fn *function) baseParameter(address ir.Value) int {
	for range maxHops {
		roots := fn.roots(address)
		if len(roots) == 0 {
			break
		}
		if roots[0].value.Kind == ir.ParamValue {
			return int(roots[0].value.N)
		}
		load := fn.instr(roots[0].value, ir.OpLoad)
		if load == nil {
			break
		}
		address = fn.Operands(load)[0]
	}
	return -1
}

// closeHop notes that the stored pointer is traced as far as the callers of its store.
func (r *route) closeHop() {
	if r.hop != nil {
		r.closed = &closedHop{hop: r.hop, next: r.closed}
		r.hop = nil
	}
}

// matchHops compares the object of each store on the route with that of its load.
func (r *route) matchHops() {
	for h := r.closed; h != nil; h = h.next {
		h.once.Do(func() {
			st := h.store
			loaded := h.loaded()
			stored := st.fn.ownersOf(st.address, st.offset, h.calls(), st.fn.p.byPlace[st.place], true)
			surely, possibly := stored.meets(loaded)
			h.meets = surely
			h.partial = possibly || stored.partial || loaded.partial
			h.disjoint = !h.partial && stored.differsOnlyInOffset(loaded)
		})
		r.unresolved = r.unresolved || !h.meets && h.partial
		r.disjoint = r.disjoint || !h.meets && h.disjoint
		r.apart = r.apart || !h.meets && !h.partial
	}
}

// fromMakers handles a container that allocates its items itself, in the size that each caller asks for.
// The type of an item is then what that caller uses the result as.
func (s *search) fromMakers(fn *function, v ir.Value, r route) bool {
	made := fn.callOf(v)
	if r.hop == nil || r.stack != nil || fn.allocator == nil || made == nil || made.allocation == nil || made.allocation.Exact {
		return false
	}
	for _, c := range fn.callers {
		s.budget--
		if c.allocation == nil {
			continue
		}
		next := r
		next.hop = &hop{store: r.hop.store, inner: r.hop, caller: c, loaded: r.hop.loaded}
		next.closeHop()
		next.at = c.at // the route goes on in the caller
		s.allocated(c, next)
	}
	return true
}
