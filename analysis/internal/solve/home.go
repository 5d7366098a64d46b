package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Home is a place in the graph that has its facts: the globals graph for a shared node, and
// otherwise the graph of a component.
type Home struct {
	Graph *dsgraph.Graph
	dsgraph.Place
}

// HomeOf returns the home of a place in a graph.
func HomeOf(g *dsgraph.Graph, p dsgraph.Place) Home {
	g, p = g.Home(p)
	return Home{g, p}
}

// Context returns what holds for the node in all calling contexts.
func (h Home) Context() *dsgraph.Context { return h.Graph.Context(h.Node) }

// Own returns what the graph's own functions and their callees do with the node.
func (h Home) Own() *dsgraph.Node { return h.Graph.Node(h.Node) }

// Escaped reports whether unseen code or a forged address may reach the node in some context.
func (h Home) Escaped() bool { return h.Context().Cause.Kind != dsgraph.NoCause }

// At returns other offsets in the same node.
func (h Home) At(offsets memory.Offsets) Home {
	h.Offsets = offsets
	return h
}

// Start returns offset 0 of the node, which can stand for the node as a key.
func (h Home) Start() Home { return h.At(memory.Offsets{}) }

// Home returns where a ref of the function points. Its root must not be lower.Computed.
func (fn *Function) Home(r lower.Ref) Home {
	return HomeOf(fn.Component.Graph, fn.cells[r.Root].Place(r.Offsets()))
}

// Touched returns where an access of size bytes through a ref may start, and how many bytes it
// uses from each of those offsets.
func (fn *Function) Touched(r lower.Ref, size int32) (Home, int32) {
	// As one scalar, the access stays whole inside its array.
	whole := dsgraph.Slot{Span: memory.Span{Size: size}, Type: memory.Bits, Width: max(size%memory.Far, 1)}
	span := locate(r, whole).Span
	return HomeOf(fn.Component.Graph, fn.cells[r.Root].Place(span.Offsets)), span.Size
}

// Retained reports whether the function's parameters or results can reach a root.
func (fn *Function) Retained(root lower.RootID) bool {
	return fn.Component.Graph.Retained(fn.cells[root].Node)
}

// Results returns where the function's results point.
func (fn *Function) Results() (homes []Home) {
	for _, c := range fn.signature.Results {
		if c.Node != 0 {
			homes = append(homes, HomeOf(fn.Component.Graph, c.Place(memory.Offsets{})))
		}
	}
	return homes
}

// SymbolHome returns some offsets of a global variable. It reports false for a symbol that has no
// one node, such as a function or a literal.
func (s *Solution) SymbolHome(id ir.ID, offsets memory.Offsets) (Home, bool) {
	c := s.Globals.Graph.Anchor(dsgraph.Anchor(id))
	return Home{s.Globals.Graph, c.Place(offsets)}, c.Node != 0
}

// InCaller returns where a place of a clone's callee lies in its caller, if it was cloned.
func (clone *Clone) InCaller(h Home) (Home, bool) {
	for _, pair := range clone.Pairs {
		if pair.Callee == h.Node {
			return HomeOf(clone.Caller.Graph, pair.Caller.Place(h.Repeat(h.Own().Period))), true
		}
	}
	return Home{}, false
}

// contextsOf returns the clones that were made of a node.
func (s *Solution) contextsOf(h Home) []*Clone {
	if !h.Graph.Live(h.Node) {
		return nil
	}
	return s.byGraph[h.Graph].Contexts
}

// Projected returns where a shared place in code that is never reached would lie in the globals graph.
func (s *Solution) Projected(h Home) (Home, bool) {
	if s.byGraph[h.Graph].Reached || !h.Graph.Shared(h.Node) {
		return Home{}, false
	}
	projection := Clone{Caller: s.Globals, Pairs: h.Graph.Project(s.Globals.Graph)}
	return projection.InCaller(h)
}

// A Climb is a place that [Solution.Ascend] found, and how it got there.
type Climb struct {
	Home
	from int   // the index of the climb before, or -1
	call ir.ID // the call that leads from there to here, or NoID
}

// Ascend returns some places, all places that they are in callers, and all that they are in the
// parents of windows.
func (s *Solution) Ascend(start ...Home) []Climb {
	var climbs []Climb
	seen := map[Home][]memory.Offsets{}
	add := func(h Home, from int, call ir.ID) {
		known := seen[h.Start()]
		if len(known) >= s.options.Limits.Climbs {
			h.Offsets = memory.Anywhere
		}
		if !slices.Contains(known, h.Offsets) {
			seen[h.Start()] = append(known, h.Offsets)
			climbs = append(climbs, Climb{h, from, call})
		}
	}
	for _, h := range start {
		add(h, -1, ir.NoID)
	}
	for i := 0; i < len(climbs); i++ {
		h := climbs[i].Home
		for parent := range h.Graph.Parents(h.Place) {
			add(HomeOf(h.Graph, parent), i, ir.NoID)
		}
		if projected, ok := s.Projected(h); ok {
			add(projected, i, ir.NoID)
		}
		for _, clone := range s.contextsOf(h) {
			if above, ok := clone.InCaller(h); ok {
				add(above, i, clone.At)
			}
		}
	}
	return climbs
}

// CallsTo returns the calls by which climb i was reached, the innermost first.
func CallsTo(climbs []Climb, i int) (calls []ir.ID) {
	for ; i >= 0; i = climbs[i].from {
		if climbs[i].call != ir.NoID {
			calls = append(calls, climbs[i].call)
		}
	}
	slices.Reverse(calls)
	return calls
}
