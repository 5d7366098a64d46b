package flow

import (
	"slices"
	"sync"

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

// A pendingLoad waits until the shorter routes are followed.
type pendingLoad struct {
	fn *function
	at int32
	route
}

// The limits of one search.
const (
	maxBudget    = 600 // values
	minBudget    = 16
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

// An arrival is something that reaches the guard.
type arrival struct {
	route
	fit    srctype.Fit
	fn     *function
	value  ir.Value
	t      *srctype.Type
	origin ir.ID
	site   ir.ID // NoID if only a declaration tells the type
	size   int64 // of an allocation that is too small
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
		next.folded = r.folded || !fn.values.Unoptimized && fn != s.p.globals && (next.stride != 0 && next.offset != 0 || len(roots) > 1)
		next.carved = r.carved || r.trail == nil && next.stride != 0
		if found.value.Kind != ir.InstrValue || fn.feasible(int32(found.value.N), r.stack) {
			s.visitRoot(fn, found, next)
		}
	}
}

// isTypedObject reports whether a root is an object whose type is known.
func (fn *function) isTypedObject(v ir.Value) bool {
	if c := fn.callOf(v); c != nil {
		return c.allocation != nil && c.allocation.Type != nil
	}
	return v.Kind == ir.GlobalValue || fn.instr(v, ir.OpAlloca) != nil
}

func (s *search) visitRoot(fn *function, found root, r route) {
	v := found.value
	if v.Kind != ir.ParamValue || found.stopped {
		if s.movesWithin(fn, v, r) || s.throughReference(fn, found, r) {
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
		s.arrive(&arrival{route: r, fit: srctype.Exact, fn: fn, value: v, origin: s.p.functionNamed(v), site: s.p.functionNamed(v)})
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

func (s *search) arrive(a *arrival) {

	if a.fit.Wrong() && endsArrayOf(a.t, a.offset, s.t) {
		a.fit = srctype.Unsure
	}
	s.arrivals = append(s.arrivals, a)
}

// endsArrayOf reports whether an offset is just past a member array of some type. Such a pointer is used
// with a negative index.
func endsArrayOf(object *srctype.Type, offset int64, elem *srctype.Type) bool {
	return offset > 0 && slices.ContainsFunc(object.At(offset-1, srctype.Scalar{}).Parts, func(part srctype.Part) bool {
		return part.Member == nil && part.Start+part.Type.Size == offset && srctype.Fits(part.Type, 0, elem).Holds()
	})
}

func (s *search) unknown(r route) {
	r.closeHop()
	s.arrive(&arrival{route: r, fit: srctype.Unsure, origin: ir.NoID, site: ir.NoID})
}

// declaredFit compares the declared type of a value with the claim. That decides if the type fits, or if
// no object can have both types. It does not for a cast down to a larger type.
func (s *search) declaredFit(fn *function, v ir.Value, by shift, r *route) (fit srctype.Fit, decides bool) {
	atGuard, carved := r.trail == nil, r.carved
	if v.Kind != ir.InstrValue && v.Kind != ir.ParamValue || fn.isTypedObject(v) || s.t.Kind == srctype.Func {
		return fit, false
	}
	view := fn.view(v)
	if view.Outer.SaysNothing() || view.Outer.Kind == srctype.Func {
		return fit, false
	}
	// A variable or a GEP has its type by a cast, which may be the very one that the guard is about.
	local := v.Kind == ir.InstrValue && (fn.isVariableLoad(v) || !fn.hasOwnType(v))
	if local && !fn.isVariableLoad(v) && fn.values.Cast(int32(v.N)) == nil && fn.values.Unoptimized {
		return fit, false
	}
	local = local || v.Kind == ir.ParamValue && !fn.vouchesFor(v)
	if s.p.handles[view.Outer] && view.Outer != s.t {
		return fit, false
	}
	if s.p.isFreeStorage(view.Outer) {
		return srctype.Storage, !local || !atGuard
	}
	by.offset += view.Offset
	fit = fitOfPart(view.Outer, by, s.t, atGuard || carved)
	switch {
	case fit == srctype.Unsure, local && (atGuard && !fit.Wrong() || !fn.values.Unoptimized):
		return fit, false
	default:
		return fit, true
	}
}

// fitOfPart compares a claim with a type that may be only a part of the object. It is Unsure if some
// larger object could make both right.
func fitOfPart(part *srctype.Type, by shift, claimed *srctype.Type, sameFunction bool) srctype.Fit {
	fit := srctype.Fits(part, by.offset, claimed)
	size := part.Innermost().Size
	if fit == srctype.Outside && size > 0 && srctype.Fits(part.Innermost(), (by.offset%size+size)%size, claimed).Holds() {
		return srctype.Exact // it is another element
	}
	switch {
	case !fit.Wrong() && fit != srctype.Aliasing:
		return fit
	case claimed.Opaque && part.Size <= claimed.Size:
		return srctype.Unsure // its bases are not known
	case by.stride != 0 && (sameFunction || !stepsOverElements(part, by)):
		return srctype.Unsure // "(int *)(doubles + n)" may be where the next array starts
	case by.offset > 0 && fit == srctype.Outside:
		return srctype.Unsure // "(T *)(header + 1)"
	case by.offset < 0 && by.offset+claimed.Size <= 0:
		return srctype.Unsure // "(struct header *)p - 1"
	case by.offset <= 0 && claimed.Size > size && !srctype.Fits(claimed, -by.offset, part).Wrong():
		return srctype.Unsure
	case by.offset <= 0 && claimed.Contains(-by.offset, part), part.Kind == srctype.Union && fit.Wrong():
		return srctype.Unsure
	case claimed.IsClass() && len(claimed.VirtualBases()) > 0 && claimed.DerivesFrom(part):
		return srctype.Unsure
	default:
		return fit
	}
}

func (s *search) declared(fn *function, v ir.Value, r route) {
	fit, _ := s.declaredFit(fn, v, r.shift, &r)
	view := fn.view(v)
	r.offset += view.Offset
	s.arrive(&arrival{route: r, fit: fit, fn: fn, value: v, t: view.Outer, origin: fn.declarationOf(v), site: ir.NoID})
}

// declarationOf returns the instruction at which a value has its declared type first.
func (fn *function) declarationOf(v ir.Value) ir.ID {
	if fn.isVariableLoad(v) && fn.definitions[v.N] > 0 {
		store := int32(fn.definitions[v.N])
		if fn.operand(store, 0).Kind != ir.ParamValue {
			return fn.id(store)
		}
		return fn.ID
	}
	if v.Kind == ir.ParamValue {
		return fn.ID
	}
	return fn.id(int32(v.N))
}

// object notes that a variable arrives.
func (s *search) object(fn *function, v ir.Value, site ir.ID, r route) {
	t := fn.view(v).Outer
	a := &arrival{route: r, fit: srctype.Unsure, fn: fn, value: v, t: t, origin: site, site: site}
	declaredOnly := v.Kind == ir.GlobalValue && !s.p.m.Globals[v.N].Defined
	// The compiler's own temporaries and constants have whatever type suits it.
	// The optimiser splits a struct into one variable for each member, and a constant gets a type that
	// suits its initialiser.
	split := t != nil && t.Coarse && !s.p.declared && (t.IsScalar() && s.t.IsRecord() || t.Innermost().IsRecord() && t.Innermost().Name() == "")
	if t != nil && t.Kind != srctype.Func && !declaredOnly && !split && (!t.Coarse || !s.p.declared || t.Innermost().IsScalar() && fn.isTemporary(v)) {
		a.fit = fitOfObject(t, r.shift, s.t)
	}
	if a.fit == srctype.Outside && s.t.IsScalar() && !fn.values.Unoptimized {
		a.fit = srctype.Unsure // it is a late round of an unrolled loop
	}
	s.arrive(a)
}

// isTemporary reports whether v is an unnamed local, such as "&(int){1}".
func (fn *function) isTemporary(v ir.Value) bool {
	return v.Kind == ir.InstrValue && fn.values.Unoptimized
}

// fitOfObject compares a claim with the whole of an object.
func fitOfObject(object *srctype.Type, by shift, claimed *srctype.Type) srctype.Fit {
	fit := srctype.Fits(object, by.offset, claimed)
	switch {
	case object.Innermost().IsByte() && object.Kind == srctype.Array:
		return srctype.Storage
	case fit == srctype.Storage && by == (shift{}) && startsWithText(object) && claimed.IsRecord():
		return srctype.Mismatch
	case !fit.Wrong():
		return fit
	case by.stride != 0 && (!stepsOverElements(object, by) || fit == srctype.Outside):
		return srctype.Unsure
	case by.offset == object.Size && by.offset > 0:
		return srctype.Unsure // it marks the end
	default:
		return fit
	}
}

// startsWithText reports whether the first member of a struct is a short string, and so no storage.
func startsWithText(t *srctype.Type) bool {
	const longest = 128
	members := t.Members()
	if !t.Is(srctype.Struct) || t.Coarse || len(members) < 2 || members[0].Type.Kind != srctype.Array {
		return false
	}
	first := members[0].Type
	return first.Elem().Name() == "char" && first.Size <= longest && first.Size > 1
}

// allocated notes that heap memory arrives.
func (s *search) allocated(c *call, r route) {
	// An allocator that fills in a header knows less of the type than its caller does.
	for stack := r.stack; !c.allocation.Exact && stack != nil && stack.call.allocation != nil; stack = stack.caller {
		c = stack.call
	}
	made := c.allocation
	a := &arrival{route: r, fit: srctype.Unsure, fn: c.fn, value: c.fn.result(c.at), t: made.Type, origin: made.At, site: made.At}
	if a.t == nil {
		a.t, a.origin = c.typeFromCallee(r.at)
	}
	switch {
	case a.t != nil && made.Exact:
		if made.size < 0 || r.offset < made.size {
			a.offset = r.offset % a.t.Size
		}
		if r.offset < 0 {
			a.offset = r.offset
		}
		a.fit = fitOfObject(a.t, a.shift, s.t)
		if a.fit.Wrong() && (r.offset+s.t.Size <= 0 || r.carved) {
			a.fit = srctype.Unsure // a header lies before it, or another array behind it
		}
	case a.t != nil:
		a.fit = fitOfPart(a.t, r.shift, s.t, r.trail == nil || r.carved)
	case made.size > 0 && r.shift == (shift{}) && made.size < s.t.Size && (!s.t.Coarse || s.t.IsScalar()) && !endsLoosely(s.t, s.t.Size-1):
		a.fit = srctype.Mismatch
		a.size = made.size
	}
	if a.t != nil && s.p.isFreeStorage(a.t) {
		a.fit = srctype.Storage
	}
	s.arrive(a)
}

// typeFromCallee returns the type that fresh memory gets from the first function that it is passed to
// before some instruction, as in "p = malloc(n); init_shape(p);". It also returns where.
func (c *call) typeFromCallee(before int32) (*srctype.Type, ir.ID) {
	fn := c.fn
	for _, next := range fn.calls {
		callee := fn.p.bodyOf(next.direct)
		if next.at <= c.at || next.at >= before || callee == nil || !fn.dominates(next.at, before) {
			continue
		}
		for _, use := range callee.claims {
			if use.Kind != Cast || !use.Used || !use.Type.IsRecord() || callee.BlockOf(use.at) != 0 {
				continue
			}
			param, ok := callee.onlyRoot(use.Pointer)
			if !ok || param.value.Kind != ir.ParamValue || param.offset+use.Offset != 0 {
				continue
			}
			if arg, ok := fn.onlyRoot(next.arg(int(param.value.N))); ok && fn.callOf(arg.value) == c && arg.shift == (shift{}) {
				return use.Type, use.Cast
			}
		}
	}
	return nil, c.allocation.At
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

func (s *search) fromMemory(fn *function, at int32, r route) {
	address := fn.operand(at, 0)
	if fetch := fn.fetchAt(at); fetch != nil {
		s.fromVariadic(fetch, r)
		return
	}
	if r.hops == maxHops {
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
