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
	if c.Kind == Cast && c.isTestedByHeader() {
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

// A trial weighs what reaches one guard.
type trial struct {
	*claim
	arrivals  []*arrival
	cut, open bool    // as in the search
	external  bool    // add those of unseen code to objects
	objects   []ir.ID // that the graph lets the guard's pointer point into
}

func (c *claim) judgeArrivals(s *search) *Fault {
	if !slices.ContainsFunc(s.arrivals, (*arrival).isSuspect) {
		return nil
	}
	t := &trial{claim: c, arrivals: s.arrivals, cut: s.cut, open: s.open}
	if t.isHopeless() {
		return nil
	}
	if slices.ContainsFunc(s.arrivals, func(a *arrival) bool { return a.hops > 0 || a.ambiguous }) {
		t.askGraph()
	}
	var suspects []*arrival
	for _, a := range t.arrivals {
		const maxSuspects = 24
		if a.isSuspect() && len(suspects) < maxSuspects {
			suspects = append(suspects, a.matched())
		}
	}
	slices.SortStableFunc(suspects, func(a, b *arrival) int { return cmp.Compare(a.doubt(), b.doubt()) })
	const tries = 6
	for _, a := range suspects[:min(len(suspects), tries)] {
		if t.convinces(a) {
			return t.fault(a)
		}
	}
	return nil
}

func (a *arrival) isSuspect() bool {
	return (a.fit.Wrong() || a.fit == srctype.Aliasing) && !a.guessed && !a.folded
}

// isHopeless is a quick look at whether convinces would turn down every suspect: some object fits, and
// each suspect takes a way that counts only if none does.
func (t *trial) isHopeless() bool {
	fits := func(a *arrival) bool { return a.fit.Holds() && a.hops == 0 && !a.ambiguous }
	doubtful := func(a *arrival) bool { return a.ambiguous || a.inUnion && a.settled == 0 }
	if slices.ContainsFunc(t.arrivals, func(a *arrival) bool { return a.isSuspect() && !doubtful(a) }) {
		return false
	}
	return t.cut || slices.ContainsFunc(t.arrivals, fits)
}

// matched returns a copy of an arrival that knows how sure its route is.
func (a *arrival) matched() *arrival {
	copied := *a
	copied.matchHops()
	return &copied
}

// doubt orders the arrivals, so that the one with the plainest story is tried first.
func (a *arrival) doubt() int {
	doubt := 0
	for step := a.trail; step != nil; step = step.next {
		doubt++
	}
	if !a.sure() {
		doubt += 100
	}
	if !a.fit.Wrong() {
		doubt += 1000
	}
	return doubt
}

// askGraph drops the arrivals that the graph, which has contexts, keeps apart from the guard.
func (t *trial) askGraph() {
	if t.Type.Kind == srctype.Func {
		return
	}
	p := t.fn.p
	t.objects, t.external = p.graph.Objects(t.fn.ID, t.Pointer)
	if len(t.objects) == 0 {
		return
	}
	t.arrivals = slices.DeleteFunc(slices.Clone(t.arrivals), func(a *arrival) bool {
		if a.fn == nil || a.hops == 0 && !a.ambiguous {
			return false
		}
		shared, known := t.sharesObject(a)
		return known && !shared
	})
}

// sharesObject reports whether an arrival may be one of the guard's objects. The block that an allocator
// makes for all its callers says nothing about that.
func (t *trial) sharesObject(a *arrival) (shared, known bool) {
	p := t.fn.p
	own, _ := p.graph.Objects(a.fn.ID, a.value)
	if _, isSite := slices.BinarySearch(own, a.site); isSite {
		own = []ir.ID{a.site}
	}
	for _, site := range own {
		if p.servesManyTypes(site) {
			continue
		}
		known = true
		if _, found := slices.BinarySearch(t.objects, site); found {
			return true, true
		}
	}
	return false, known
}

func (p *program) servesManyTypes(site ir.ID) bool {
	body, _ := p.m.Instr(site)
	if body == nil {
		return p.types.OfGlobal(site).SaysNothing()
	}
	return p.symbols[body.ID].function.allocator != nil
}

// fewObjects is the most objects of a node that the graph is taken to have kept apart from others.
const fewObjects = 16

// precise reports whether the graph tells the guard's objects from most others, and has the arrival
// among them.
func (t *trial) precise(a *arrival) bool {
	if len(t.objects) > fewObjects || a.fn == nil {
		return false
	}
	shared, _ := t.sharesObject(a)
	return shared
}

// noneFits reports whether all the arrivals that count are wrong.
func (t *trial) noneFits(counts func(*arrival) bool) bool {
	return !slices.ContainsFunc(t.arrivals, func(a *arrival) bool {
		mayFit := a.folded || !a.fit.Wrong() && a.fit != srctype.Aliasing
		return mayFit && (a.fn != nil || !a.guessed) && counts(a)
	})
}

// allWrong reports whether nothing that fits can reach the guard. If the graph knows few objects, it can
// vouch for what the search could not follow.
func (t *trial) allWrong() bool {
	known := len(t.objects) > 0 && len(t.objects) <= fewObjects && (!t.external || !t.fn.p.graph.Closed() && t.fn.p.hasMain())
	return known && !slices.ContainsFunc(t.objects, t.mayFit) || !t.cut && t.noneFits(func(*arrival) bool { return true })
}

// mayFit reports whether the claimed type may lie anywhere in an object of the graph.
func (t *trial) mayFit(site ir.ID) bool {
	p := t.fn.p
	object, exact := p.siteType(site)
	if body, in := p.m.Instr(site); body != nil && in.Op.IsCall() && object == nil {
		// The graph names memory from a wrapper by two sites, of which one has the type.
		c := p.symbols[body.ID].function.callAt(int32(site - body.First))
		return c.allocation != nil && !p.servesManyTypes(site) || len(t.objects) == 1
	}
	if !exact || object.SaysNothing() || object.Coarse {
		return true
	}
	for offset, scalar := range object.Scalars() {
		if scalar.IsByte() && t.Type.IsScalar() || !srctype.Fits(object, offset, t.Type).Wrong() && (offset == 0 || object.Contains(offset, t.Type) || t.Type.IsScalar()) {
			return true
		}
	}
	return false
}

func (t *trial) convinces(a *arrival) bool {
	listHead := t.isListHead(a)
	allWrong := !listHead && t.allWrong() && (!a.inUnion || t.precise(a))
	if a.disjoint || !allWrong && (a.ambiguous || a.inUnion && a.settled == 0) {
		return false
	}
	if !allWrong && !a.sure() && (!t.precise(a) || !listHead && !t.walksAll(a)) {
		return false
	}
	tested, passes := t.testsOnRoute(a, !listHead && linkOf(a) != nil)
	switch {
	case !passes || tested.closest == direct:
		return false
	case listHead:
		return tested.bypassed
	case allWrong:
		return true
	case tested.closest == loose || tested.byCall:
		return false
	case a.hops == 0 && !a.branched:
		return true
	case a.hops > 0 && a.sure() && !t.cut && t.noneFitsInContainer(a):
		return true
	case t.declared.Outer.IsRecord() && !t.declared.Outer.SaysNothing():
		// Objects behind a pointer to their base are mixed on purpose, and need no cast to be used.
		return !a.selected && (a.hops == 0 || t.precise(a) && t.walksAll(a)) && !t.expectedElsewhere(a)
	case a.closed != nil && t.external && !t.fn.p.hasMain():
		return false // the users of a library may expect it
	default:
		return (a.hops > 0 || !a.selected) && !t.expectedElsewhere(a)
	}
}

// noneFitsInContainer reports whether all is wrong that is put where the guard loads from. If only some of
// the containers that it loads from are known, what is put in an unknown one counts too.
func (t *trial) noneFitsInContainer(a *arrival) bool {
	partial := false
	for h := a.closed; h != nil; h = h.next {
		partial = partial || h.loaded().partial
	}
	return t.noneFits(func(other *arrival) bool {
		other = other.matched()
		return other.sure() || partial && other.fn != nil && !other.apart
	})
}

// linkOf returns the link of an intrusive list that an arrival is loaded from, or nil.
func linkOf(a *arrival) *location {
	for step := a.trail; step != nil; step = step.next {
		if step.kind != Loaded {
			continue
		}
		if l := step.fn.locationOf(&step.fn.Instrs[step.at]); l.record != nil && l.held.Elem() == l.record {
			return l
		}
	}
	return nil
}

// isListHead reports whether an arrival may be the head of an intrusive list. The head flows to every
// cast of a link to its entry, and correct code knows when it has the head.
func (t *trial) isListHead(a *arrival) bool {
	link := linkOf(a)
	switch {
	case link == nil:
		return false
	case a.t == link.record || a.hops > 1 || storesItself(a.trail):
		return true
	case t.isEntryOfAnotherList(a, link.record):
		return false
	default:
		return t.cut || !t.noneFits(func(other *arrival) bool { return other.fn != nil && !other.matched().apart })
	}
}

// storesItself recognises "head->next = head".
func storesItself(steps *trail) bool {
	for steps.kind != Stored {
		steps = steps.next
	}
	fn := steps.fn
	if fn == fn.p.globals || fn.Instrs[steps.at].Op != ir.OpStore {
		return true
	}
	address, _ := fn.spell(fn.operand(steps.at, 1))
	value, _ := fn.spell(steps.value)
	return address.base == value.base
}

// isEntryOfAnotherList reports whether some guard takes the same link of the same type for an entry.
func (t *trial) isEntryOfAnotherList(a *arrival, link *srctype.Type) bool {
	offset := t.declared.Offset - a.offset
	for _, group := range t.fn.p.claimsByType {
		isCast := func(c *claim) bool { return c.declared.Outer == link && c.declared.Offset == offset }
		if group.t == a.t && a.t != t.Type && slices.ContainsFunc(group.claims, isCast) {
			return true
		}
	}
	return false
}

// walksAll reports whether the guard gets whatever a container holds, in a loop. Code that takes out one
// particular item may know what that is.
func (t *trial) walksAll(a *arrival) bool {
	var loaded *trail
	for step := a.trail; step != nil; step = step.next {
		if step.kind == Loaded {
			loaded = step
		}
	}
	for step := loaded; step != nil; step = step.next {
		if step.fn.inLoop(step.at) && step.kind != Returned {
			return true
		}
	}
	return t.fn.inLoop(t.at)
}

// routeTests is what stands between an arrival and its guard.
type routeTests struct {
	closest  relation
	bypassed bool
	byCall   bool
}

// testsOnRoute looks at each function that the pointer passes. It reports false if the constants on the
// route keep the pointer from getting through.
func (t *trial) testsOnRoute(a *arrival, isEntry bool) (tested routeTests, passes bool) {
	stack := a.stack
	passes = true
	ask := func(fn *function, at int32, pointer ir.Value, tells func(ir.Value) bool) {
		q := testQuery{fn: fn, at: at, pointer: pointer, stack: stack, settled: a.settled, tells: tells, ignoresIdentity: isEntry}
		tested.closest = closer(tested.closest, q.run())
		tested.bypassed = tested.bypassed || q.bypassed
		tested.byCall = tested.byCall || q.checkedByCall()
	}
	for step := a.trail; step != nil; step = step.next {
		if step.kind == Loaded {
			stack = step.stack
			continue
		}
		if step.fn != t.fn.p.globals {
			passes = passes && step.fn.feasible(step.at, stack)
			// Where the object has its own type, a branch on it is about something else.
			switch {
			case step.call != nil && step.call.direct == ir.NoID && step != a.trail && a.hops > 0:
				// The branches before a callback choose the function, and say nothing about its context.
				q := testQuery{fn: step.fn, at: step.at, pointer: step.value, stack: stack, objectOnly: true}
				if q.run() == direct {
					tested.closest = direct
				}
			case step != a.trail || a.branched:
				ask(step.fn, step.at, step.value, nil)
			case a.site == ir.NoID && step.fn.testsEnum(step.at, step.value):
				tested.closest = direct
			}
		}
		if step.kind == Passed {
			stack = &frame{call: step.call, caller: stack}
		} else if step.kind == Returned && stack != nil {
			stack = stack.caller
		}
	}
	if a.trail != nil || a.branched || t.Type.IsRecord() && a.t.IsRecord() {
		ask(t.fn, t.at, t.Pointer, func(load ir.Value) bool { return t.tellsApart(a, load) })
	}
	if t.Type.IsScalar() && t.declared.Void && t.fn.switchesOnMode(t.at) {
		tested.closest = direct
	}
	return tested, passes && t.fn.feasible(t.at, stack)
}

// tellsApart reports whether a member that is read through the claimed type can show that the object
// is another: the other type has it too.
func (t *trial) tellsApart(a *arrival, load ir.Value) bool {
	view := t.fn.view(t.fn.operand(int32(load.N), 0))
	if view.Outer != t.Type || a.t == nil || a.t.Coarse || t.Type.Coarse {
		return true
	}
	want := srctype.ScalarOf(t.fn.p.m.Type(load.Type))
	claimed, actual := t.Type.At(view.Offset, want), a.t.At(a.offset+view.Offset, want)
	if claimed.Member() == nil || actual.Member() == nil {
		return false
	}
	return claimed.Member().Name == actual.Member().Name || claimed.Scalar.IsEnum() && claimed.Scalar == actual.Scalar
}

// A claimGroup is the open guards of one type.
type claimGroup struct {
	t      *srctype.Type
	claims []*claim
}

func (p *program) indexClaims() {
	index := map[*srctype.Type]int{}
	open := 1
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if c.Type == nil || c.Fresh || c.Kind == Member || c.Pointer.Kind == ir.NoValue {
				continue
			}
			open++
			i, ok := index[c.Type]
			if !ok {
				i = len(p.claimsByType)
				index[c.Type] = i
				p.claimsByType = append(p.claimsByType, claimGroup{t: c.Type})
			}
			p.claimsByType[i].claims = append(p.claimsByType[i].claims, c)
		}
	}
	p.searchBudget = max(minBudget, min(maxBudget, (sharedBudget+p.m.NumIDs()/4)/open))
}

// expectedElsewhere reports whether the same pointer, put in the same place, reaches a guard that it
// fits. Then the place holds several types on purpose, and something that the flow does not see, such
// as a key or the order of events, tells them apart.
func (t *trial) expectedElsewhere(a *arrival) bool {
	if a.t == nil {
		return false
	}
	const maxAsked = 64
	asked := 0
	for _, group := range t.fn.p.claimsByType {
		if !t.couldExpect(a, group.t) {
			continue
		}
		for _, other := range group.claims {
			asked++
			if asked > maxAsked {
				return true
			}
			if other != t.claim && other.receives(a) {
				return true
			}
		}
	}
	return false
}

func (t *trial) couldExpect(a *arrival, claimed *srctype.Type) bool {
	if claimed.Kind == srctype.Func || t.Type.Kind == srctype.Func {
		return claimed.Kind == t.Type.Kind && !srctype.Callable(a.t, claimed).Wrong()
	}
	// A guard for a header that the claimed type has too expects neither in particular.
	if srctype.Fits(t.Type, 0, claimed).Holds() || claimed.IsScalar() && a.t.Innermost().IsRecord() && a.offset == 0 {
		return false
	}
	return srctype.Fits(a.t, max(a.offset, 0), claimed).Holds() || a.t.Innermost() == claimed
}

// receives reports whether the same hand-over as that of an arrival reaches the guard.
func (c *claim) receives(a *arrival) bool {
	s := c.search()
	surelyFits := func(other *arrival) bool { return other.fit.Holds() && other.hops > 0 && other.matched().sure() }
	return slices.ContainsFunc(s.arrivals, func(other *arrival) bool {
		if other.origin != a.origin || other.fit.Wrong() {
			return false
		}
		sameStart := a.hops == 0 || other.trail != nil && other.trail.fn == a.trail.fn && other.trail.at == a.trail.at
		if !sameStart || !a.apart && other.matched().apart {
			return false
		}
		// A guard whose own container is known has no call on what is surely put in another.
		if a.hops > 0 && a.sure() && other.matched().unresolved && slices.ContainsFunc(s.arrivals, surelyFits) {
			return false
		}
		objects, _ := c.fn.p.graph.Objects(c.fn.ID, c.Pointer)
		shared, known := (&trial{claim: c, objects: objects}).sharesObject(other)
		return shared || !known || len(objects) == 0
	})
}

func (t *trial) fault(a *arrival) *Fault {
	f := &Fault{
		Origin:   a.origin,
		Site:     a.site,
		Type:     a.t,
		Offset:   a.offset,
		Size:     a.size,
		Use:      t.At,
		Steps:    a.trail.steps(),
		Certain:  t.allWrong() && !t.open,
		Harmless: !a.fit.Wrong() || t.usesOnlySharedMembers(a),
	}
	return f
}

func (tr *trail) steps() []Step {
	var steps []Step
	for ; tr != nil; tr = tr.next {
		steps = append(steps, Step{Kind: tr.kind, At: tr.fn.id(tr.at)})
	}
	return steps
}

// usesOnlySharedMembers reports whether the guard's uses stay in the first members that two structs
// have in common, by name and by type.
func (t *trial) usesOnlySharedMembers(a *arrival) bool {
	if !t.Used || t.handedOn || t.Extent <= 0 || !t.Type.Is(srctype.Struct) || !a.t.Is(srctype.Struct) || a.offset != 0 || t.Type.Coarse || t.Type.Opaque {
		return false
	}
	theirs := a.t.Members()
	for i, m := range t.Type.Members() {
		if m.Offset >= t.Extent {
			return true
		}
		if i == len(theirs) || theirs[i] != m {
			return false
		}
	}
	return true
}

// judgeEarlierUse applies rule 1.
func (c *claim) judgeEarlierUse() *Fault {
	fn := c.fn
	// Storage that is first written as the new type is reused.
	if fn.Instrs[c.at].Op != ir.OpLoad || slices.ContainsFunc(c.search().arrivals, func(a *arrival) bool { return a.fit.Holds() || a.fit == srctype.Storage }) {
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
		by := shift{offset: pointer.offset + c.Offset - earlier.offset - before.Offset}
		if by.offset != 0 || fitOfPart(before.Type, by, c.Type, true) != srctype.Mismatch || !fn.keepsValue(base, before.at, c.at) {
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
