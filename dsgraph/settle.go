package dsgraph

import (
	"iter"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// Settle adds the calling contexts to a closed graph (rule 7), and returns the result. It is given
// each call that applied one of the graph's summaries: the caller's graph, and the pairs from
// [Builder.Apply] with the caller's cells renumbered.
//
// A graph is settled once. If it was published, the globals graph must have been closed.
func (c *Closed) Settle(calls iter.Seq2[*Graph, []Pair]) *Graph {
	g := &c.graph
	if g.isSettled() {
		panic("dsgraph: a graph is settled twice")
	}
	if g.published && g.globals == nil {
		panic("dsgraph: a graph is settled before the globals graph is closed")
	}
	g.via = ViaCopy
	g.contexts = make([]Context, len(g.nodes))
	for id := range g.nodes {
		n := &g.nodes[id]
		g.contexts[id] = Context{Sites: n.Sites, Cause: n.Cause, Flags: n.Flags, allEscape: n.Escaped()}
	}
	for caller, pairs := range calls {
		for _, pair := range pairs {
			g.inherit(caller, pair)
		}
	}
	g.inheritFromAncestors(func(window, ancestor NodeID) {
		from := *g.homeContext(ancestor)
		from.Flags &= storageFlags
		g.contexts[window].inheritWhole(&from, g.limits)
	})
	g.carryInheritedTypes()
	for id := range NodeID(len(g.nodes)) {
		if !g.hasMoved(id) {
			g.findFaults(id)
		}
	}
	g.spreadHanded()

	// Of the edges, only the windows are needed to answer questions.
	g.edges = append([]edge(nil), g.windows()...)
	g.scratch = nil
	return g
}

func (g *Graph) homeContext(id NodeID) *Context {
	home, p := g.Home(Place{Node: id})
	return &home.contexts[p.Node]
}

// inherit adds to a live node what holds for its clone in one caller.
func (g *Graph) inherit(caller *Graph, pair Pair) {
	home, clone := caller.Home(pair.Caller.Place(memory.Offsets{}))
	own, from := &g.contexts[pair.Callee], &home.contexts[clone.Node]
	own.inheritWhole(from, g.limits)
	own.inheritFaults(from, clone.Offsets, g.limits)
	if g.nodes[pair.Callee].hasWatched {
		g.inheritTypes(pair.Callee, &home.nodes[clone.Node], clone)
	}
}

// inheritTypes gives the watched bytes of a node the types that they have in its clone.
func (g *Graph) inheritTypes(id NodeID, clone *Node, start Place) {
	n := &g.nodes[id]
	slots := g.scratch[:0]
	for i := range n.Slots {
		if n.Slots[i].Role&watched == 0 {
			continue
		}
		s := n.Slots[i]
		s.gather()
		own := s.Repeat(n.Period)
		down := transfer{from: Place{start.Node, start.Add(own)}, to: Place{id, own}, size: s.Size}
		slots = down.appendCarried(slots, clone, Cause{}, typesOnly)
	}
	g.scratch = slots
	for i := range slots {
		slots[i].Role = inherited
		slots[i].hops = 0
		g.addType(id, &slots[i])
	}
}

// addType adds a slot that has only a type. A builder past its limits would merge or fold, which a closed
// graph cannot do. Instead the whole node gets a type that conflicts with every other.
func (g *Graph) addType(id NodeID, s *Slot) {
	if int(s.hops) > g.limits.Hops || int(g.nodes[id].wide) > g.limits.WideSlots {
		s.Span = memory.Everything
		s.Type = memory.Fragment
	}
	g.addUnlinked(id, s)
}

// carryInheritedTypes follows the edges into the nodes that no caller judges, until nothing changes.
func (g *Graph) carryInheritedTypes() {
	for changed := true; changed; {
		changed = false
		for i := range g.edges {
			if e := &g.edges[i]; !g.upToDate(e) {
				g.carryTypesOver(e)
				changed = true
			}
		}
	}
}

func (g *Graph) carryTypesOver(e *edge) {
	firstTime := e.followedAt == 0
	g.startFollowing(e)
	for t := range e.transfers {
		if !g.nodes[t.to.Node].isJudgedHere(g.singleEntry) {
			continue
		}
		if g.Shared(t.from.Node) && !firstTime {
			continue // a shared node no longer changes
		}
		outOfWindow := e.isWindow() && t.from.Node == e.to.Node
		home, from := g.Home(t.from)
		t.from = from
		cause := home.contexts[from.Node].Cause
		if outOfWindow && cause.Kind != NoCause {
			g.contexts[t.to.Node].Flags |= Handed
		}
		g.scratch = t.appendCarried(g.scratch[:0], &home.nodes[from.Node], cause, typesOnly)
		for i := range g.scratch {
			g.addType(t.to.Node, &g.scratch[i])
		}
	}
}

// findFaults adds the conflicts and the foreign bytes of a node itself to its context.
func (g *Graph) findFaults(id NodeID) {
	n := &g.nodes[id]
	for i := range n.Slots {
		s := &n.Slots[i]
		foreign := s.Type == memory.Foreign && s.Role&inherited == 0
		if s.conflict != noConflict || foreign {
			f := fault{Span: repeated(s.Span, n.Period), conflict: g.conflictOf(s), cause: s.cause(Forged)}
			g.contexts[id].addFault(f, g.limits)
		}
	}
}

// repeated returns the bytes that s stands for in a node with a period. Callees that inherit a fault
// may see the node without that period.
func repeated(s memory.Span, period int32) memory.Span {
	if period == 0 {
		return s
	}
	if !s.Exact() {
		s = s.Hull()
	}
	s.Offsets = s.Repeat(period)
	if s.Size >= s.Stride {
		return memory.Everything
	}
	return s
}

// spreadHanded marks each node that shares bytes with an escaped sealed window: the ancestors of that
// window, and their other windows onto the same bytes. A pointer to one may equal a pointer of unseen code.
func (g *Graph) spreadHanded() {
	isHanded := func(id NodeID) bool { return g.homeContext(id).Flags&Handed != 0 }
	for changed := true; changed; {
		changed = false
		for _, e := range g.windows() {
			parent, window := e.from.Node, e.to.Node
			unmarked := NodeID(0)
			if isHanded(window) && !isHanded(parent) {
				unmarked = parent
			} else if isHanded(parent) && !isHanded(window) && g.hasCause(e.from, e.size) {
				unmarked = window
			}
			if unmarked != 0 && !g.hasMoved(unmarked) {
				g.contexts[unmarked].Flags |= Handed
				changed = true
			}
		}
	}
}

// hasCause reports whether unseen code may have written any of size bytes at a place.
func (g *Graph) hasCause(p Place, size int32) bool {
	home, p := g.Home(p)
	_, cause := home.Status(p.Node, p.Bytes(size))
	return cause.Kind != NoCause
}
