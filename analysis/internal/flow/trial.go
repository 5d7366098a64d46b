package flow

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file applies rules 2 and 3 of judge.go to what a search has found.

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
	if a.copied {
		return false, false
	}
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
		mayStartHere := offset == 0 || t.Type.IsScalar() || object.Contains(offset, t.Type)
		if scalar.IsByte() && t.Type.IsScalar() || mayStartHere && !srctype.Fits(object, offset, t.Type).Wrong() {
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
	previous := Tested
	for step := a.trail; step != nil; previous, step = step.kind, step.next {
		if step.kind == Loaded {
			stack = step.stack
			if stack != nil && a.settled == 0 && step.fn.comparesEnumBeside(step.at) {
				tested.closest = direct
			}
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
			case step.kind == Returned && previous == Loaded:
				// A container compares keys before it returns an item, and knows nothing of its type.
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
		Harmless: !a.fit.Wrong() || t.usesOnlySharedMembers(a) || t.swapsHeaders(a),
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
	usesAreKnown := t.Used && !t.handedOn && t.Extent > 0
	membersAreKnown := t.Type.Is(srctype.Struct) && !t.Type.Coarse && !t.Type.Opaque && a.t.Is(srctype.Struct)
	if !usesAreKnown || !membersAreKnown || a.offset != 0 {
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

// swapsHeaders recognises a program with a long and a short form of one header, which casts a pointer
// from one to the other in plain sight. It is taken to know that only the common part is used.
func (t *trial) swapsHeaders(a *arrival) bool {
	const common = 2 // members
	if a.trail != nil || a.site != ir.NoID || a.offset != 0 || !a.t.Is(srctype.Struct) || !t.Type.Is(srctype.Struct) {
		return false
	}
	shared := 0
	for offset := range t.Type.Scalars() {
		ours, theirs := t.Type.At(offset, srctype.Scalar{}).Member(), a.t.At(offset, srctype.Scalar{}).Member()
		if ours == nil || theirs == nil || ours.Name == "" || *ours != *theirs || t.Type.IsClass() {
			break
		}
		shared++
	}
	return shared >= common
}
