package dsgraph

import (
	"slices"
	"testing"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// The tests are named for the rules in the package comment.

func TestRule1TypesConflictOnlyWhereTheyOverlap(t *testing.T) {
	f := newFunction(t)
	p := f.NewNode()
	f.use(p, i32)
	f.use(p, i32)
	f.use(p.plus(4), f32)
	f.use(p.plus(8), i32)
	f.use(p.plus(8), f32)
	f.use(p.plus(16), i32)
	f.use(p.plus(18), i32)
	f.check("neighbours of two types are safe", f.conflict(p) == nil && f.conflict(p.plus(4)) == nil)
	f.check("equal slots are joined", len(f.node(p).Slots) == 6)
	f.check("one type out of step conflicts", f.conflict(p.plus(16)) != nil)
	c := f.conflict(p.plus(8))
	f.check("two types conflict", c != nil && c.A.Type == i32 && c.B.Type == f32 && c.Via == ViaPointer)
}

func TestRule1OverlappingLinksAreUnified(t *testing.T) {
	f := newFunction(t)
	p, a, b, c := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.store(p, a)
	f.store(p, b)
	f.store(p.plus(8), c)
	loaded := f.load(p)
	f.check("one member has one target", f.sameNode(a, b) && f.sameNode(a, loaded))
	f.check("the next member has its own", !f.sameNode(a, c))
}

func TestRule1AnIndexDoesNotFoldItsNode(t *testing.T) {
	f := newFunction(t)
	p := f.NewNode()
	f.Add(p.Node, Slot{Span: memory.Range(0, 12, 0, 4).Bytes(4), Type: i32, Width: 4})
	f.use(p.plus(8), i32)
	f.use(p.plus(16), f32)
	f.check("it is safe", f.node(p).Period == 0 && len(f.settled().Conflicts()) == 0)
}

func TestRule1AnAccessMustBeInsideItsObject(t *testing.T) {
	f := newFunction(t)
	p := f.NewNode()
	f.Allocate(p, Site(1, 0), 6, OnHeap)
	f.use(p, i32)
	f.use(p.plus(4), i32)
	c := f.conflict(p.plus(4))
	f.check("only the second access is beyond it", f.conflict(p) == nil && c != nil && c.Beyond)
}

func TestRule2UnifyLinesUpOffsets(t *testing.T) {
	f := newFunction(t)
	outer, inner, a, b := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.use(outer, i32)
	f.store(outer.plus(8), a)
	f.store(inner, b)
	f.Unify(outer.plus(8), inner)
	f.check("the links meet", f.sameNode(a, b))
	f.check("the member before stays safe", f.conflict(outer) == nil && f.node(outer).Period == 0)
}

func TestRule2PeriodsCombineByGCD(t *testing.T) {
	f := newFunction(t)
	p, q := f.NewNode(), f.NewNode()
	f.use(p, i32)
	f.use(p.plus(8), f32)
	f.Unify(p, p.plus(24))
	f.check("the distance is the period", f.Node(p.Node).Period == 24)
	f.Unify(q, q.plus(16))
	f.Unify(p, q)
	f.check("the period is the gcd", f.node(p).Period == 8)
	c := f.conflict(p)
	f.check("slots that now overlap conflict", c != nil && c.Via == ViaFold)
}

func TestRule2AHugeOffsetFolds(t *testing.T) {
	f := newFunction(t)
	p := f.NewNode()
	f.Cell(p.Place(memory.At(memory.Far - 1)))
	f.check("it is folded", f.node(p).Flags&Folded != 0)
}

func TestRule3EscapeFollowsLinksAndMergesNothing(t *testing.T) {
	f := newFunction(t)
	holder, p, before, after := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.store(holder, p)
	f.store(p, before)
	f.Escape(p.Node, unseenCall)
	f.store(p.plus(8), after)
	f.check("its targets escape", f.cause(before) == unseenCall && f.cause(after) == unseenCall)
	f.check("they stay apart", !f.sameNode(before, after))
	f.check("what points to it does not escape", !f.node(holder).Escaped())
}

func TestRule3NumbersExposeAndForge(t *testing.T) {
	f := newFunction(t)
	p, stored := f.NewNode(), f.NewNode()
	f.store(p, stored)
	f.Add(p.Node, Slot{Span: memory.At(4).Bytes(1), Role: Leaks})
	f.Add(p.Node, Slot{Span: memory.At(8).Bytes(1), Role: Forges})
	loaded := f.load(p.plus(8))
	f.check("a pointer that is read as a number is exposed", f.cause(stored).Kind == Exposed)
	f.check("a pointer that is read from a number is forged", f.cause(loaded).Kind == Forged)
}

func TestRule4TypesGoOnlyForwards(t *testing.T) {
	f := newFunction(t)
	from, to := f.NewNode(), f.NewNode()
	f.copy(to, from.plus(8), 4)
	f.use(from.plus(8), i32)
	f.use(from.plus(12), i32)
	f.use(to, f32)
	f.use(to.plus(4), f32)
	c := f.conflict(to)
	f.check("the target conflicts", c != nil && c.Via == ViaCopy)
	f.check("the source and the bytes behind the copy do not", f.conflict(from.plus(8)) == nil && f.conflict(to.plus(4)) == nil)
	f.check("the objects stay apart", !f.sameNode(from, to))
}

func TestRule4PointersMeetOnlyWhereTheyAreRead(t *testing.T) {
	f := newFunction(t)
	from, to, old, overwritten := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.copy(to, from, 16)
	f.store(from, old)
	loaded := f.load(to)
	f.store(to.plus(8), overwritten)
	unrelated := f.load(from.plus(8))
	f.check("a stored pointer arrives", f.sameNode(old, loaded))
	f.check("a store to the target does not go back", !f.sameNode(overwritten, unrelated))
}

func TestRule4ACutScalarConflictsWithAll(t *testing.T) {
	f := newFunction(t)
	from, to := f.NewNode(), f.NewNode()
	f.use(from, i32)
	f.copy(to, from, 2)
	f.use(to, i32)
	f.check("half an i32 is no i32", f.conflict(to) != nil)
}

func TestRule4AnEscapedSourceTaintsOnlyWhatIsCopied(t *testing.T) {
	f := newFunction(t)
	from, to := f.NewNode(), f.NewNode()
	f.Escape(from.Node, unseenCall)
	f.copy(to, from, 8)
	loaded := f.load(to)
	f.check("the bytes and their pointer have the cause", f.cause(to) == unseenCall && f.cause(loaded) == unseenCall)
	f.check("the rest has none", f.cause(to.plus(8)).Kind == NoCause)
}

func TestRule4ACycleThatShiftsEnds(t *testing.T) {
	f := newFunction(t)
	p, q, target := f.NewNode(), f.NewNode(), f.NewNode()
	f.copy(q.plus(8), p, memory.Far)
	f.copy(p, q, memory.Far)
	f.store(p, target)
	loaded := f.load(p.plus(8000))
	f.check("the pointer gets arbitrarily far", f.sameNode(target, loaded))
}

func TestRule5AWindowKeepsItsPeriodToItself(t *testing.T) {
	f := newFunction(t)
	parent := f.NewNode()
	f.use(parent, f32)
	f.use(parent.plus(12), f32)
	f.use(parent.plus(20), f32)
	f.Allocate(parent, Site(1, 0), 24, OnHeap)
	window := f.Window(parent.plus(4).exactly(), 16, false)
	f.use(f.element(window, 4), i32)
	f.Mark(window.Node, Modified)
	f.check("the members around it are safe", f.conflict(parent) == nil && f.conflict(parent.plus(20)) == nil)
	f.check("a use within it conflicts in both", f.conflict(parent.plus(12)) != nil && f.conflict(window) != nil)
	f.check("it has the sites of its parent", f.node(window).Sites == f.node(parent).Sites)
	f.check("the parent is modified", f.node(parent).Flags&Modified != 0)

	g, place := f.home(window)
	_, start := f.home(parent)
	want := Place{start.Node, memory.Range(4, 20, 4, 4)}
	f.check("it stands for each element", slices.Equal(slices.Collect(g.Parents(place)), []Place{want}))
}

func TestRule5WindowsInACycleHaveEachOthersSites(t *testing.T) {
	f := newFunction(t)
	var windows []Cell
	for site := range Origin(3) {
		parent := f.NewNode()
		f.Allocate(parent, Site(site, 0), 8, OnHeap)
		windows = append(windows, f.Window(parent.exactly(), 8, false))
	}
	for i, w := range windows {
		f.Unify(windows[(i+1)%len(windows)], f.Window(w.exactly(), 8, false))
	}
	for _, w := range windows {
		sites := map[Origin]bool{}
		f.node(w).Sites.Walk(func(*Sites) bool { return true }, func(at Origin) { sites[at] = true })
		f.check("it has all sites", len(sites) == len(windows))
	}
}

func TestRule5LeavingUnifiesWithTheParent(t *testing.T) {
	for name, test := range map[string]struct {
		start  int32 // of the pointer in a window of 16 bytes
		reach  func(*Builder, NodeID)
		leaves bool
	}{
		"to the end":               {0, func(b *Builder, id NodeID) { b.Reach(id, 16) }, false},
		"past the end":             {0, func(b *Builder, id NodeID) { b.Reach(id, 17) }, true},
		"past the end from within": {8, func(b *Builder, id NodeID) { b.Reach(id, 12) }, true},
		"back to the start":        {8, func(b *Builder, id NodeID) { b.ReachBack(id, 8) }, false},
		"back before the start":    {8, func(b *Builder, id NodeID) { b.ReachBack(id, 9) }, true},
		"back by any distance":     {8, func(b *Builder, id NodeID) { b.Reach(id, -1) }, true},
	} {
		callee := newFunction(t)
		formal := callee.NewNode()
		test.reach(callee.Builder, formal.Node)
		callee.end(formal)

		f := newFunction(t)
		parent := f.NewNode()
		window := f.Window(parent.plus(8).exactly(), 16, false)
		f.call(callee, window.plus(test.start))
		if got := f.sameNode(parent, window); got != test.leaves {
			t.Errorf("%s: unified is %t, want %t", name, got, test.leaves)
		}
	}
}

func TestRule5ASealedWindowEscapesAlone(t *testing.T) {
	f := newFunction(t)
	loose, outer := f.NewNode(), f.NewNode()
	f.Escape(f.Window(loose.exactly(), 8, false).Node, unseenCall)
	inner := f.Window(outer.exactly(), 32, false)
	f.Escape(f.Window(inner.plus(8).exactly(), 8, true).Node, unseenCall)
	sameBytes := f.Window(outer.plus(8).exactly(), 8, true)
	otherBytes := f.Window(outer.plus(16).exactly(), 8, true)
	f.check("a loose window takes its parent along", f.node(loose).Escaped())
	f.check("a sealed one taints only its bytes", f.cause(outer.plus(8)) == unseenCall && f.cause(outer).Kind == NoCause)
	f.check("its grandparent is handed out", f.context(outer).Flags&Handed != 0)
	f.check("so is a window on the same bytes", f.context(sameBytes).Flags&Handed != 0)
	f.check("but not one on others", f.context(otherBytes).Flags&Handed == 0)
}

func TestRule6NodesAreSharedLiveOrDead(t *testing.T) {
	f := newFunction(t)
	global, _ := f.Anchor(0)
	formal, local := f.NewNode(), f.NewNode()
	fromGlobal, fromFormal := f.load(global), f.load(formal)
	f.store(local, formal)
	g := f.end(formal).settled()
	id := func(c Cell) NodeID { return f.renumbered.Of(c).Node }
	f.check("what an anchor reaches is shared", g.Shared(id(global)) && g.Shared(id(fromGlobal)))
	f.check("what a formal reaches is live", g.Live(id(formal)) && g.Live(id(fromFormal)))
	f.check("the rest is dead", !g.Live(id(local)) && !g.Shared(id(local)))
}

// newSetter returns void set(void **p, void *value) { *p = value; }.
func newSetter(t *testing.T, limits Limits) *function {
	set := newLimitedFunction(t, limits)
	p, value := set.NewNode(), set.NewNode()
	set.store(p, value)
	return set.end(p, value)
}

func TestRule6EachCallHasItsOwnClone(t *testing.T) {
	set := newSetter(t, DefaultLimits())
	f := newFunction(t)
	p, q, a, b := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.call(set, p, a)
	f.call(set, q, b)
	loaded := f.load(p)
	f.check("the store has its effect", f.sameNode(loaded, a))
	f.check("the two calls stay apart", !f.sameNode(a, b) && !set.summary.Merged)
}

func TestRule6ALargeSummaryIsShared(t *testing.T) {
	limits := DefaultLimits()
	limits.SummaryWeight = nodeWeight
	set := newSetter(t, limits)
	f := newFunction(t)
	p, q, a, b := f.NewNode(), f.NewNode(), f.NewNode(), f.NewNode()
	f.call(set, p, a)
	f.call(set, q, b)
	loaded := f.load(p)
	publish(set, f.end())
	f.check("the store has its effect", f.sameNode(loaded, a))
	f.check("the two calls are merged", f.sameNode(a, b) && set.summary.Merged)
}

func TestRule6SharedNodesMeetInTheGlobalsGraph(t *testing.T) {
	useThroughGlobal := func(scalar memory.Scalar) (*function, Cell) {
		f := newFunction(t)
		global, _ := f.Anchor(3)
		p := f.load(global)
		f.use(p, scalar)
		return f.end(), p
	}
	f, p := useThroughGlobal(i32)
	other, _ := useThroughGlobal(f32)
	globals := publish(f, other)
	home, _ := f.home(p)
	f.check("the node has moved", home == globals && !globals.Anchor(3).isNull() && globals.Anchor(2).isNull())
	f.check("the two uses conflict", f.conflict(p) != nil)
}

func TestRule6ASharedWindowTakesItsParentAlong(t *testing.T) {
	for _, seal := range []bool{false, true} {
		limits := DefaultLimits()
		limits.SummaryCalls = 0
		f := newLimitedFunction(t, limits)
		parent := f.NewNode()
		window := f.Window(parent.exactly(), 8, seal)
		f.Defer(Call{Target: f.NewNode(), Signature: Signature{Params: []Cell{window}}}) // shares the window
		globals := publish(f.end(window))
		_, inWindow := f.home(window)
		home, inParent := f.home(parent)
		parents := slices.Collect(globals.Parents(inWindow))
		f.check("the globals graph has both", home == globals && slices.Equal(parents, []Place{inParent}))
	}
}

func TestRule6ACallGoesUpWhileItDependsOnTheCaller(t *testing.T) {
	apply := newFunction(t)
	callback := apply.NewNode()
	apply.Defer(Call{At: 5, Target: callback})
	apply.end(callback)

	f := newFunction(t)
	for _, target := range []Origin{10, 11} {
		c := f.NewNode()
		f.Allocate(c, Site(target, 0), -1, InGlobal)
		f.call(apply, c)
	}
	globals := NewGlobals(DefaultLimits())
	globals.Publish(apply.closed)
	f.check("the callee keeps no call", len(globals.TakeCalls()) == 0)
	globals.Publish(f.end().closed)
	var targets []Origin
	for _, c := range globals.TakeCalls() {
		_, _, only := globals.Node(c.Target.Node).Sites.Parts()
		targets = append(targets, only)
	}
	f.check("each context has its own target", slices.Equal(targets, []Origin{10, 11}))
}

// movesPointer reports whether a call of callee(p) may move the pointer at one offset of p to another.
func movesPointer(t *testing.T, callee *function, from, to int32) bool {
	f := newFunction(t)
	p, target := f.NewNode(), f.NewNode()
	f.store(p.plus(from), target)
	f.call(callee, p)
	loaded := f.load(p.plus(to))
	return f.sameNode(loaded, target)
}

func TestRule6BridgesPassThroughDeadNodes(t *testing.T) {
	// Each function gets a pointer to 64 bytes. It should move the pointer at 24 to 8 if and only if moves is set.
	for name, test := range map[string]struct {
		build func(f *function, p Cell)
		moves bool
	}{
		"a temporary": {moves: true, build: func(f *function, p Cell) {
			temporary := f.NewNode()
			f.copy(temporary, p.plus(16), 16)
			f.copy(p.plus(8), temporary.plus(8), 8)
		}},
		"another part of a temporary": {moves: false, build: func(f *function, p Cell) {
			temporary := f.NewNode()
			f.copy(temporary, p.plus(16), 16)
			f.copy(p.plus(8), temporary, 8)
		}},
		"a window that is only indexed": {moves: false, build: func(f *function, p Cell) {
			f.element(f.Window(p.plus(8).exactly(), 32, false), 8)
		}},
		"a copy between two elements of a window": {moves: true, build: func(f *function, p Cell) {
			element := f.element(f.Window(p.plus(8).exactly(), 32, false), 8)
			f.copy(element, element, 8)
		}},
		"a copy between the windows of two elements": {moves: true, build: func(f *function, p Cell) {
			window := f.Window(p.Place(memory.Range(8, 24, 8, 16)), 8, false)
			f.copy(window, window, 8)
		}},
		"a temporary and a window in a window": {moves: true, build: func(f *function, p Cell) {
			outer := f.Window(p.exactly(), 64, false)
			element := f.element(f.Window(outer.plus(8).exactly(), 32, false), 8)
			temporary := f.NewNode()
			f.copy(temporary, element, 8)
			f.copy(element, temporary, 8)
		}},
		"a cycle of copies in a window": {moves: true, build: func(f *function, p Cell) {
			window, temporary := f.Window(p.plus(8).exactly(), 32, true), f.NewNode()
			f.Add(window.Node, Slot{Span: memory.At(0).Bytes(8), Type: memory.Pointer, Width: 8})
			f.copy(temporary.plus(8), window, memory.Far)
			f.copy(window, temporary, memory.Far)
		}},
	} {
		callee := newFunction(t)
		p := callee.NewNode()
		test.build(callee, p)
		callee.end(p)
		if got := movesPointer(t, callee, 24, 8); got != test.moves {
			t.Errorf("%s: the pointer moves: %t, want %t", name, got, test.moves)
		}
		if movesPointer(t, callee, 24, 48) {
			t.Errorf("%s: the pointer leaves the bytes that are copied", name)
		}
	}
}

func TestRule7FactsGoDownAndNothingGoesBack(t *testing.T) {
	callee := newFunction(t)
	first, second := callee.NewNode(), callee.NewNode()
	callee.use(first, i32)
	callee.use(first.plus(4), i32)
	callee.end(first, second)

	f := newFunction(t)
	bad, good, escaped := f.NewNode(), f.NewNode(), f.NewNode()
	site := Site(1, 0)
	f.Allocate(good, site, 8, OnStack)
	f.use(bad.plus(12), f32)
	f.Escape(escaped.Node, unseenCall)
	f.call(callee, bad.plus(8), escaped)
	f.call(callee, good, good)
	f.check("the conflict comes down to its bytes", callee.conflict(first.plus(4)) != nil && callee.conflict(first) == nil)
	f.check("the cause comes down", callee.cause(second) == unseenCall)
	f.check("the sites come down", callee.context(first).Sites == site && callee.context(first).Flags&OnStack != 0)
	f.check("two formals that are one in a call stay apart", !callee.sameNode(first, second))
	f.check("the other call stays safe", f.conflict(good.plus(4)) == nil && f.cause(good).Kind == NoCause)
}

func TestRule7ADeadNodeGetsTheTypesOfEachContext(t *testing.T) {
	for _, passed := range []memory.Scalar{f32, i32} {
		callee := newFunction(t)
		p, local := callee.NewNode(), callee.NewNode()
		callee.copy(local, p, 4)
		callee.use(local, f32)
		callee.end(p)

		f := newFunction(t)
		argument := f.NewNode()
		f.use(argument, passed)
		f.call(callee, argument)
		f.check("the local conflicts with another type only", (callee.conflict(local) != nil) == (passed != f32))
		f.check("the argument is safe", f.conflict(argument) == nil)
	}
}
