package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A home is a place in the graph that has its facts.
type home struct {
	g *dsgraph.Graph
	dsgraph.Place
}

func homeOf(g *dsgraph.Graph, p dsgraph.Place) home {
	g, p = g.Home(p)
	return home{g, p}
}

func (h home) context() *dsgraph.Context { return h.g.Context(h.Node) }

func (h home) node() *dsgraph.Node { return h.g.Node(h.Node) }

// in returns where h lies in the caller of an instance.
func (h home) in(call *instance) (home, bool) {
	for _, pair := range call.pairs {
		if pair.Callee == h.Node {
			return homeOf(call.caller.graph, pair.Caller.Place(h.Repeat(h.node().Period))), true
		}
	}
	return home{}, false
}

// A climb is a place, and the call by which it was reached from an earlier one.
type climb struct {
	home
	from int // or -1
	at   ir.ID
}

// maxClimbs is how many sets of offsets are told apart in one node of a caller.
const maxClimbs = 8

// ascend returns some places, all that they lie at in callers, and all in the parents of windows.
func (r *Result) ascend(start []home) []climb {
	var all []climb
	seen := map[home][]dsgraph.Offsets{}
	add := func(c climb) {
		key := home{c.g, dsgraph.Place{Node: c.Node}}
		known := seen[key]
		if len(known) >= maxClimbs {
			c.Offsets = dsgraph.Anywhere
		}
		if !slices.Contains(known, c.Offsets) {
			seen[key], all = append(known, c.Offsets), append(all, c)
		}
	}
	for _, h := range start {
		add(climb{h, -1, ir.NoID})
	}
	for i := 0; i < len(all); i++ {
		h := all[i].home
		for parent := range h.g.Parents(h.Place) {
			add(climb{homeOf(h.g, parent), i, ir.NoID})
		}
		if above, ok := r.projected(h); ok {
			add(climb{above, i, ir.NoID})
		}
		for k := 0; h.g.Live(h.Node) && k < len(r.byGraph[h.g].contexts); k++ {
			call := r.byGraph[h.g].contexts[k]
			if above, ok := h.in(call); ok {
				add(climb{above, i, call.at})
			}
		}
	}
	return all
}

// projected returns where a place in code that is never reached would lie in the globals graph.
func (r *Result) projected(h home) (home, bool) {
	if r.byGraph[h.g].reached || !h.g.Shared(h.Node) {
		return h, false
	}
	return h.in(&instance{caller: r.top, pairs: h.g.Project(r.top.graph, func(a dsgraph.Anchor) dsgraph.Cell {
		if int(a.Index) >= len(r.homes) {
			return dsgraph.Cell{}
		}
		return r.homes[a.Index]
	})})
}
