package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A search goes backward from a guard to the places where the objects that reach it got their types.
// It returns to the call that it entered, and notes how sure each step through memory is.
type search struct {
	p        *program
	t        *srctype.Type // what the guard claims
	arrivals []*arrival
	indexes  bool // the guard is a pun on an element, as in "*(float *)&counts[i]", whichever that is
	loads    []pendingLoad
	live     bool // the guard can run, so code that cannot brings it nothing
	open     bool // outside code may pass more objects
	cut      bool // it ran out of budget
	budget   int
	seen     map[searchKey]bool
}

// The limits of one search.
const (
	maxBudget    = 600 // values
	minBudget    = 4
	sharedBudget = 80_000 // of all searches together, besides one for every four instructions
	maxStack     = 8      // calls that it may be inside of
	maxHops      = 3      // times that a pointer is stored and loaded again
)

// A route is the way from a value to the guard.
type route struct {
	shift        // from the value to where the guard claims its type
	stack *frame // the calls that the value is inside of
	trail *trail
	at    int32 // the instruction at which the value leaves its function, or the guard
	hops  int
	load  ir.ID // the last one on the way back

	branched   bool // some function chooses between this pointer and others
	selected   bool // a constant argument or index may make that choice
	ambiguous  bool // it passes a call that may run other functions too
	guessed    bool // it passes a call that has this function only for its signature
	carved     bool // the function of the guard adds a variable index to it
	copied     bool // the guard gets a copy of the object
	disjoint   bool // a store and a load are at different offsets of one object
	folded     bool // the optimiser has made one address of several, or moved a part of an index into the offset
	inUnion    bool // it is loaded from a union that may hold other pointers
	unresolved bool // a store and a load were matched only by their struct and member
	apart      bool // a store and a load seem to be in different objects

	hop       *hop       // the last store, while the pointer is still a parameter
	closed    *closedHop // the stores before that
	companion *companion // what travels with the pointer in this function
	settled   ir.ID      // a test that is known to let the pointer pass
}

// sure reports whether each step of the route is known to follow the one before.
func (r *route) sure() bool { return !r.ambiguous && !r.unresolved && !r.apart }

// A trail is the steps of a route, from the last one found to the guard.
type trail struct {
	kind  StepKind
	fn    *function
	at    int32
	value ir.Value
	call  *call  // of Passed
	stack *frame // of Loaded
	next  *trail
}

type searchKey struct {
	fn        *function
	kind      ir.ValueKind
	n         int64
	offset    int64
	call      *call // the outermost one
	depth     int
	store     *store
	load      ir.ID
	ambiguous bool
}

func (p *program) newSearch(t *srctype.Type) *search {
	return &search{p: p, t: t, budget: p.searchBudget, seen: map[searchKey]bool{}}
}

// search returns what reaches the guard.
func (c *claim) search() *search {
	c.searchOnce.Do(func() {
		c.found = c.fn.p.newSearch(c.Type)
		c.found.live = c.fn.p.graph.Reached(c.fn.ID)
		c.found.indexes = c.punsElement()
		c.found.run(c.fn, c.Pointer, route{shift: shift{offset: c.Offset}, at: c.at, stack: c.stack})
	})
	return c.found
}

// punsElement reports whether the guard is a pun on some element of an array, whichever that is.
func (c *claim) punsElement() bool {
	if !c.Type.IsScalar() || c.Type.Size == 0 || c.Kind == Cast && (!c.Used || c.Cast != c.At) {
		return false
	}
	if c.fn.values.Unoptimized {
		return true
	}
	// The optimiser folds parts of an index into the offset, and several indexes into one address.
	gep := c.fn.instr(c.Pointer, ir.OpGEP)
	if gep == nil {
		return false
	}
	r, ok := c.fn.onlyRoot(c.fn.Operands(gep)[0])
	return ok && r.shift == (shift{}) && c.fn.p.m.Decompose(c.fn.Function, c.Pointer).Offset == 0
}

func (s *search) run(fn *function, v ir.Value, r route) {
	s.visit(fn, v, r)
	for i := 0; i < len(s.loads); i++ {
		s.fromMemory(s.loads[i].fn, s.loads[i].at, s.loads[i].route)
	}
	s.loads = nil
	s.seen = nil
}

func (s *search) visit(fn *function, v ir.Value, r route) {
	if s.budget <= 0 {
		s.cut = true
		return
	}
	s.budget--
	if s.live && fn != s.p.globals && !s.p.graph.Reached(fn.ID) {
		return
	}
	if v.Kind == ir.NoValue {
		s.unknown(r)
		return
	}
	roots := fn.roots(v)
	if slices.ContainsFunc(roots, func(found root) bool { return !fn.isTypedObject(found.value) }) {
		roots = fn.rootsUntil(v, func(v ir.Value, by shift) bool {
			by = r.plus(by)
			if r.trail == nil && s.indexes && by.stride%s.t.Size == 0 {
				by.stride = 0
			}
			_, decides := s.declaredFit(fn, v, by, &r)
			return decides
		})
	}
	r.branched = r.branched || len(roots) > 1
	for _, found := range roots {
		next := r
		next.shift = r.plus(found.shift)
		if r.trail == nil && s.indexes && next.stride%s.t.Size == 0 {
			next.stride = 0
		}
		if !fn.values.Unoptimized && fn != s.p.globals {
			next.folded = r.folded || next.stride != 0 && next.offset != 0 || len(roots) > 1
		}
		next.carved = r.carved || r.trail == nil && next.stride != 0
		if found.value.Kind != ir.InstrValue || fn.feasible(int32(found.value.N), r.stack) {
			s.visitRoot(fn, found, next)
		}
	}
}

func (s *search) visitRoot(fn *function, found root, r route) {
	v := found.value
	if v.Kind != ir.ParamValue || found.stopped {
		if s.movesWithin(fn, v, r) || s.throughReference(fn, found, r) {
			return
		}
		if s.fromMakers(fn, v, r) {
			return
		}
		r.closeHop()
	}
	key := searchKey{fn: fn, kind: v.Kind, n: v.N, offset: r.offset, ambiguous: r.ambiguous}
	for stack := r.stack; stack != nil; stack = stack.caller {
		key.call = stack.call
		key.depth++
	}
	if r.hop != nil {
		key.store = r.hop.store
		key.load = r.load
	}
	c := fn.callOf(v)
	leadsOn := !found.stopped && !fn.isTypedObject(v)
	if leadsOn && s.seen[key] {
		return
	}
	s.seen[key] = true
	switch {
	case found.stopped:
		s.declared(fn, v, r)
	case s.t.Kind == srctype.Func && s.p.functionNamed(v) != ir.NoID:
		// The guard compares the signatures itself.
		id := s.p.functionNamed(v)
		s.arrive(&arrival{route: r, fit: srctype.Exact, fn: fn, value: v, origin: id, site: id})
	case v.Kind == ir.GlobalValue:
		s.object(fn, v, ir.ID(v.N), r)
	case fn.instr(v, ir.OpAlloca) != nil:
		s.object(fn, v, fn.id(int32(v.N)), r)
	case v.Kind == ir.ParamValue:
		s.fromCallers(fn, int(v.N), r)
	case fn.instr(v, ir.OpLoad) != nil:
		s.loads = append(s.loads, pendingLoad{fn, int32(v.N), r})
	case c != nil && c.allocation != nil:
		s.allocated(c, r)
	case c != nil:
		s.fromCallees(c, r)
	case fn.instr(v, ir.OpIntToPtr) != nil:
		s.fromInteger(fn, fn.operand(int32(v.N), 0), r)
	case !fn.isSmallNumber(v):
		s.unknown(r)
	}
}

func (s *search) fromCallers(fn *function, k int, r route) {
	r.companion = nil
	if r.stack != nil {
		c := r.stack.call
		r.stack = r.stack.caller
		s.fromArgument(c, k, r)
		return
	}
	// The file with main is judged as the program that it most likely is, even if it may have other callers.
	exported := !s.p.graph.Closed() && s.p.calledFromOutside(fn)
	s.open = s.open || exported
	if len(fn.callers) == 0 && s.p.graph.Escaped(fn.ID) || exported && !s.p.hasMain() {
		s.unknown(r)
	}
	for _, c := range fn.callers {
		if s.budget <= 0 || s.cut && s.budget < len(fn.callers) {
			s.cut = true
			return
		}
		next := r
		if r.hop != nil {
			next.hop = &hop{store: r.hop.store, inner: r.hop, caller: c, loaded: r.hop.loaded}
		}
		s.budget--
		switch {
		case c.direct != ir.NoID:
			s.fromArgument(c, k, next)
		case c.virtual:
			if _, receiver, _ := c.virtualSlot(); k == receiver {
				s.unknown(next) // the call passes each target only the objects of its class
				continue
			}
			next.ambiguous = r.ambiguous || len(c.targets) > 1
			s.fromArgument(c, k, next)
		default:
			s.fromIndirectCall(c, fn.ID, k, next)
		}
	}
}

func (s *search) fromArgument(c *call, k int, r route) {
	arg := c.arg(k)
	r.trail = &trail{kind: Passed, fn: c.fn, at: c.at, value: arg, call: c, next: r.trail}
	r.at = c.at
	if s.p.isInteger(arg) {
		s.fromInteger(c.fn, arg, r)
	} else {
		s.visit(c.fn, arg, r)
	}
}

// fromIndirectCall follows an argument only where the function travels with it. A callback and its
// context are passed together, or stored side by side.
func (s *search) fromIndirectCall(c *call, target ir.ID, k int, r route) {
	const maxGuesses = 8
	if c.vague && len(c.targets) > maxGuesses {
		s.cut = true
		return
	}
	isTarget := func(v ir.Value) bool { return s.p.functionNamed(v) == target }
	unpaired := r
	unpaired.ambiguous = r.ambiguous || len(c.targets) > 1
	unpaired.guessed = r.guessed || c.isGuess()
	callee, _ := c.fn.onlyRoot(c.callee)
	if load := c.fn.instr(callee.value, ir.OpLoad); load != nil {
		unpaired.companion = newCompanion(c.fn, load, isTarget)
		unpaired.companion.ambiguous = r.ambiguous
		unpaired.companion.guessed = r.guessed
	}
	if callee.value.Kind != ir.ParamValue {
		s.fromArgument(c, k, unpaired)
		return
	}
	c.fn.eachConstant(c.callee, &s.budget, func(v ir.Value, stack *frame) {
		next := unpaired
		if isTarget(v) {
			next = r
		} else if v.Kind != ir.NoValue {
			return
		}
		next.stack = stack
		s.fromArgument(c, k, next)
	})
}

func (s *search) fromCallees(c *call, r route) {
	r.companion = nil
	if name := c.keptName(ir.Value{}); name != "" {
		s.fromKept(name, r)
		return
	}
	if c.name() == "__dynamic_cast" {
		s.arrive(&arrival{route: r, fit: srctype.Exact, origin: ir.NoID, site: ir.NoID})
		return
	}
	r.ambiguous = r.ambiguous || len(c.targets) > 1
	r.guessed = r.guessed || c.isGuess()
	r.selected = r.selected || slices.ContainsFunc(c.args, c.fn.isKey)
	const maxTargets = 8
	if len(c.targets) == 0 || len(c.targets) > maxTargets || r.stack.depth() >= maxStack {
		s.unknown(r)
		return
	}
	for _, id := range c.targets {
		callee := s.p.bodyOf(id)
		if callee == nil {
			s.unknown(r)
			continue
		}
		inside := r
		inside.stack = &frame{call: c, caller: r.stack}
		inside.branched = r.branched || len(callee.returns) > 1
		for _, at := range callee.returns {
			result := callee.operand(at, 0)
			inside.trail = &trail{kind: Returned, fn: callee, at: at, value: result, next: r.trail}
			inside.at = at
			s.visit(callee, result, inside)
		}
	}
}

// isGuess reports whether the call has its targets mostly for their signature.
func (c *call) isGuess() bool {
	const few = 4
	return c.vague && (len(c.targets) > few || len(c.targets) > 1 && c.called == nil)
}

// isKey reports whether an argument is a constant that may pick one of several objects.
func (fn *function) isKey(v ir.Value) bool {
	v = fn.number(v)
	_, isText := fn.p.text(v)
	return isText || v.Kind == ir.IntValue
}
