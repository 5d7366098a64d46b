package dsgraph

import "slices"

// A Fault is some bytes that are not safe: it has a conflict, or else a cause.
type Fault struct {
	Span
	Conflict *Conflict
	Cause    Cause
}

// A Context is what holds for a node in all calling contexts together (rule 7).
type Context struct {
	Sites  *Sites
	Faults []Fault
	Cause  Cause
	Flags  Flags

	covered  bool // all its sites escape
	borrowed bool // Faults is a caller's
}

// Context returns that of a node of a settled graph. Use [Graph.Home] first.
func (g *Graph) Context(id NodeID) *Context { return &g.contexts[id] }

// Home returns where the facts of a place are: in the globals graph if it is shared and published.
func (g *Graph) Home(p Place) (*Graph, Place) {
	if g.homes == nil || g.homes[p.Node].Node == 0 {
		return g, p
	}
	return g.globals, g.homes[p.Node].Place(p.Offsets)
}

// Live reports whether callers have a clone of a node.
func (g *Graph) Live(id NodeID) bool { return g.nodes[id].state == live }

// Retained reports whether a node can be reached from the formals or the results of an entry.
func (g *Graph) Retained(id NodeID) bool { return g.nodes[id].retained }

// Shared reports whether a node belongs to the globals graph.
func (g *Graph) Shared(id NodeID) bool { return g.nodes[id].state == shared }

// Status returns a conflict and a cause that affect some bytes of a node of a settled graph.
func (g *Graph) Status(id NodeID, s Span) (conflict *Conflict, cause Cause) {
	c := &g.contexts[id]
	cause = c.Cause
	for i := range c.Faults {
		switch f := &c.Faults[i]; {
		case !f.Overlaps(s, g.nodes[id].Period):
		case f.Conflict == nil && cause.Kind == NoCause:
			cause = f.Cause
		case f.Conflict != nil && (conflict == nil || f.Conflict.Via < conflict.Via):
			conflict = f.Conflict
		}
	}
	return conflict, cause
}

// Begin starts the top-down phase of a closed graph. [Graph.Inherit] and [Graph.Settle] follow.
func (g *Graph) Begin() {
	g.contexts, g.via = make([]Context, len(g.nodes)), ViaCopy
	for id := range g.nodes {
		n := &g.nodes[id]
		g.contexts[id] = Context{Sites: n.Sites, Cause: n.Cause, Flags: n.Flags, covered: n.Escaped()}
	}
}

// Inherit adds one calling context, given the pairs of its call. The caller must be settled.
func (g *Graph) Inherit(caller *Graph, pairs []Pair) {
	for _, pair := range pairs {
		home, p := caller.Home(pair.Caller.Place(Offsets{}))
		c, from := &g.contexts[pair.Callee], &home.contexts[p.Node]
		c.share(from, g.limits)
		if len(c.Faults) == 0 && (p.Lo == 0 || len(from.Faults) == 1 && from.Faults[0].Span == Everything) {
			c.Faults, c.borrowed = from.Faults, true
		} else if len(from.Faults) > 0 && (p.Lo != 0 || &c.Faults[0] != &from.Faults[0]) {
			for _, f := range from.Faults {
				f.Offsets = f.Sub(p.Offsets)
				c.add(f, g.limits)
			}
		}
		if g.nodes[pair.Callee].watch {
			g.inheritTypes(pair.Callee, home, p)
		}
	}
}

// share adds what holds for all bytes of another node.
func (c *Context) share(from *Context, limits *Limits) {
	if c.Flags |= from.Flags; c.Cause.Kind == NoCause {
		c.Cause = from.Cause
	}
	if from.Sites != nil && (int(from.Sites.weight) <= limits.ListedSites || !from.covered) {
		c.Sites = from.Sites.Union(c.Sites)
	}
}

// own returns the faults so that they can be changed.
func (c *Context) own() []Fault {
	if c.borrowed {
		c.Faults, c.borrowed = slices.Clone(c.Faults), false
	}
	return c.Faults
}

func (c *Context) add(f Fault, limits *Limits) {
	last := -1
	for i := range c.Faults {
		old := &c.Faults[i]
		if (old.Conflict == nil) != (f.Conflict == nil) {
			continue
		}
		if last = i; old.Span == f.Span || old.Span == Everything {
			if old.Span == f.Span && f.Conflict != nil && f.Conflict.Via < old.Conflict.Via {
				c.own()[i].Conflict = f.Conflict
			}
			return
		}
	}
	if len(c.Faults) < limits.Faults || last < 0 {
		c.Faults = append(c.own(), f)
	} else {
		old := &c.own()[last]
		old.Span = bytesBetween(min(old.Low(), f.Low()), max(old.End(), f.End()))
	}
}

func (g *Graph) inheritTypes(id NodeID, caller *Graph, p Place) {
	slots := g.scratch[:0]
	for i := range g.nodes[id].Slots {
		if s := g.nodes[id].Slots[i]; s.Role&watched != 0 {
			s.gather()
			own := Place{id, s.Repeat(g.nodes[id].Period)}
			slots = g.mirror(slots, &caller.nodes[p.Node], Cause{}, flow{from: Place{p.Node, p.Add(own.Offsets)}, to: own, size: s.Size}, 0, true)
		}
	}
	g.scratch = slots
	g.addTypes(id, slots, inherited)
}

// addTypes inserts slots without links. Where an open graph would merge, any type goes anywhere.
func (g *Graph) addTypes(id NodeID, slots []Slot, role Role) {
	for i := range slots {
		s := &slots[i]
		if role == inherited {
			s.hops = 0
		}
		if s.Role = role; int(s.hops) > g.limits.Hops || int(g.nodes[id].wide) > g.limits.WideSlots {
			s.Span, s.Type = Everything, Fragment
		}
		g.insert(id, s)
	}
}

// Settle finishes the contexts of g, after those of all its calls were inherited.
func (g *Graph) Settle() {
	g.lend(func(id NodeID, visit func(NodeID)) {
		for _, e := range g.windowsOf(id) {
			visit(e.from.Node)
		}
	}, func(window, parent NodeID) {
		home, p := g.Home(Place{Node: parent})
		from := home.contexts[p.Node]
		from.Flags &= storage
		g.contexts[window].share(&from, g.limits)
	})
	for again := true; again; {
		again = false
		for i := range g.edges {
			again = g.settleEdge(&g.edges[i]) || again
		}
	}
	for id := range g.nodes {
		if home, _ := g.Home(Place{Node: NodeID(id)}); home == g {
			g.findFaults(&g.nodes[id], &g.contexts[id])
		}
	}
	windows, _ := slices.BinarySearchFunc(g.edges, edge{}, windowsFirst)
	g.scratch, g.edges = nil, slices.Clone(g.edges[:windows])
}

// settleEdge carries the types of all contexts along an edge, and reports whether it had to.
func (g *Graph) settleEdge(e *edge) bool {
	if e.stamp > max(g.nodes[e.from.Node].stamp, g.nodes[e.to.Node].stamp) {
		return false
	}
	first := e.stamp == 0
	g.clock++
	g.At, e.stamp = e.at, g.clock
	for f := range e.flows {
		start := f.from.Node
		if n := &g.nodes[start]; !g.settles(f) || n.state == shared && !first {
			continue
		}
		var home *Graph
		home, f.from = g.Home(f.from)
		cause := home.contexts[f.from.Node].Cause
		if f.kind != copying && start == e.to.Node && cause.Kind != NoCause {
			g.contexts[f.to.Node].Flags |= Handed
		}
		g.scratch = g.mirror(g.scratch[:0], &home.nodes[f.from.Node], cause, f, 0, true)
		g.addTypes(f.to.Node, g.scratch, 0)
	}
	return true
}

func (g *Graph) findFaults(n *Node, c *Context) {
	for i := range n.Slots {
		s := &n.Slots[i]
		if s.conflict == nil && (s.Type != Foreign || s.Role&inherited != 0) {
			continue
		}
		f := Fault{Span: s.Span, Conflict: s.conflict, Cause: s.cause(Forged)}
		if n.Period != 0 {
			if !s.Exact() {
				f.Span = s.Hull()
			}
			if f.Offsets = f.Repeat(n.Period); f.Size >= f.Stride {
				f.Span = Everything
			}
		}
		c.add(f, g.limits)
	}
}

// Project returns where the shared nodes of a graph that was never published would lie in the
// globals graph, as far as that has links. It is given the cell of each of the client's anchors.
func (g *Graph) Project(globals *Graph, cellOf func(Anchor) Cell) (pairs []Pair) {
	seen := make([]bool, len(g.nodes))
	bind := func(own, to Cell) {
		if own.Node != 0 && to.Node != 0 && !seen[own.Node] {
			seen[own.Node], pairs = true, append(pairs, Pair{own.Node, Cell{to.Node, to.Offset - own.Offset}})
		}
	}
	for _, a := range g.anchors {
		if a.graph == nil {
			bind(a.cell, cellOf(a.Anchor))
		} else if a.graph.homes != nil {
			bind(a.cell, a.graph.homes[a.Index])
		}
	}
	for i := 0; i < len(pairs); i++ {
		to := pairs[i].Caller
		for _, s := range g.nodes[pairs[i].Callee].Slots {
			for t := range globals.nodes[to.Node].Overlapping(s.Shift(to.Offset).Bytes(s.Size)) {
				bind(s.Link, t.Link)
			}
		}
	}
	return pairs
}
