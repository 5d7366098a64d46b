package dsgraph

import "slices"

// Globals builds the globals graph: the one graph that holds all shared nodes (rule 6).
type Globals struct {
	Builder
	published []*Graph
}

// NewGlobals returns a builder with an empty globals graph.
func NewGlobals(limits Limits) *Globals {
	g := new(Globals)
	g.init(limits)
	g.anchors.isGlobals = true
	return g
}

// Publish merges the shared part of a closed graph into the globals graph, with the deferred calls that
// no summary carries. Each graph is published at most once, after those whose summaries it applied,
// and before its own summaries are applied here.
func (g *Globals) Publish(closed *Closed) {
	from := &closed.graph
	if from.published {
		panic("dsgraph: a graph is published twice")
	}
	c := g.startClone(from, nil)
	c.publishing = true
	for _, named := range from.names {
		home, _ := g.cellNamed(named.name)
		c.bind(named.cell, home)
	}
	c.cloneBound()
	for id := range NodeID(len(from.nodes)) {
		if from.Shared(id) {
			c.image(Cell{Node: id})
			c.cloneBound()
		}
	}
	var edges []edge
	for _, e := range from.edges {
		if from.Shared(e.from.Node) && from.Shared(e.to.Node) {
			edges = append(edges, e)
		}
	}
	c.finish(edges, from.calls)
	from.dropPublished(c.pairs)
	g.published = append(g.published, from)
}

// dropPublished notes where the shared nodes went, and frees what only the globals graph needs now.
func (g *Graph) dropPublished(pairs []Pair) {
	g.published = true
	g.calls = nil
	if len(pairs) > 0 {
		g.homes = make([]Cell, len(g.nodes))
	}
	for _, p := range pairs {
		g.homes[p.Callee] = p.Caller
		g.nodes[p.Callee].Slots = nil
		g.nodes[p.Callee].wide = 0
	}
	needed := slices.DeleteFunc(g.edges, func(e edge) bool {
		if e.isWindow() {
			return g.Shared(e.from.Node) && g.Shared(e.to.Node)
		}
		return !g.nodes[e.to.Node].isJudgedHere(g.singleEntry)
	})
	g.edges = append([]edge(nil), needed...)
}

// TakeCalls removes and returns the deferred calls that have arrived. The client finds their targets,
// and applies the summaries of those.
func (g *Globals) TakeCalls() []Call {
	calls := g.calls
	g.calls = nil
	return calls
}

// Close finishes the globals graph. It has no callers, so it is settled at once. The graphs that were
// published can be settled from then on.
func (g *Globals) Close() (*Graph, Renumbering) {
	g.Solve()
	for id := 1; id < len(g.nodes); id++ {
		n := &g.nodes[id]
		n.state = shared
		for i := range n.Slots {
			if n.Slots[i].Role&Holds != 0 {
				g.Mark(n.Slots[i].Link.Node, Stored)
			}
		}
	}
	// The graph answers for its anchors from this table, and has no callers that would need names.
	anchors := g.anchors.byAnchor
	g.anchors = anchorTable{}

	closed, _, renumbered := g.Builder.Close(nil)
	globals := closed.Settle(func(func(*Graph, []Pair) bool) {})
	globals.isGlobals = true
	globals.anchors = anchors
	for a, c := range anchors {
		anchors[a] = renumbered.Of(c)
	}
	for _, p := range g.published {
		p.globals = globals
		for id, home := range p.homes {
			p.homes[id] = renumbered.Of(home)
		}
	}
	*g = Globals{} // its memory is large, and there is no second globals graph
	return globals, renumbered
}

// Anchor returns the cell of an anchor in the globals graph, or null if it has none.
func (g *Graph) Anchor(a Anchor) Cell {
	if int(a) >= len(g.anchors) {
		return Cell{}
	}
	return g.anchors[a]
}

// Project returns where the shared nodes of a graph that was never published would lie in the
// globals graph, as far as that has the same names and links.
func (g *Graph) Project(globals *Graph) []Pair {
	var pairs []Pair
	bound := make([]bool, len(g.nodes))
	bind := func(own, home Cell) {
		if !own.isNull() && !home.isNull() && !bound[own.Node] {
			bound[own.Node] = true
			pairs = append(pairs, Pair{own.Node, Cell{home.Node, home.Offset - own.Offset}})
		}
	}
	for _, named := range g.names {
		if name := named.name; name.isAnchor() {
			bind(named.cell, globals.Anchor(Anchor(name.index)))
		} else if name.owner.published {
			bind(named.cell, name.owner.homes[name.index])
		}
	}
	for next := 0; next < len(pairs); next++ {
		own, home := pairs[next].Callee, pairs[next].Caller
		for _, s := range g.nodes[own].Slots {
			for t := range globals.nodes[home.Node].Overlapping(s.Shift(home.Offset).Bytes(s.Size)) {
				bind(s.Link, t.Link)
			}
		}
	}
	return pairs
}
