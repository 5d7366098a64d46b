package dsgraph

import "slices"

// A Closed graph no longer merges nodes. It waits for [Globals.Publish], if its functions are ever
// called, and for [Closed.Settle].
type Closed struct{ graph Graph }

// A Renumbering says where the cells of a builder lie in the graph that it closed into.
type Renumbering []Cell

// Of returns where a cell went.
func (r Renumbering) Of(c Cell) Cell {
	start := r[c.Node]
	return Cell{start.Node, start.Offset + c.Offset}
}

// Close finishes the graph (rule 6), and leaves the builder empty. The entries are the formals of
// the functions that are called from other graphs. It returns a summary for each of them.
func (b *Builder) Close(entries []Signature) (*Closed, []Summary, Renumbering) {
	b.Solve()
	b.flatten()
	summaries := make([]Summary, len(entries))
	for i, entry := range entries {
		summaries[i].Signature = entry.clone()
		for c := range summaries[i].cells {
			*c = b.Find(*c)
		}
	}
	divide(b, summaries)
	singleEntry := len(entries) == 1
	b.watchSources(singleEntry)

	closed := new(Closed)
	g := &closed.graph
	g.singleEntry = singleEntry
	renumbered := b.compactInto(g)
	for i := range summaries {
		summaries[i].moveTo(g, renumbered)
	}
	g.describeWindows()
	g.findOverruns()
	b.reset()
	return closed, summaries, renumbered
}

// flatten makes every link, name and call refer to a representative.
func (b *Builder) flatten() {
	for {
		for id := range b.nodes {
			for i := range b.nodes[id].Slots {
				link := &b.nodes[id].Slots[i].Link
				*link = b.Find(*link)
			}
			b.mergedInto[id] = b.Find(b.mergedInto[id])
		}
		for i := range b.anchors.all {
			named := &b.anchors.all[i]
			named.cell = b.Find(named.cell)
		}
		b.calls = Distinct(b, b.calls, func(c *Call) *Call { return c })
		if len(b.pendingMerges) == 0 {
			return
		}
		b.Solve() // an offset grew too large, and folded its node
	}
}

// watchSources marks the live bytes whose types must come down from the callers (rule 7). For
//
//	float first(void *p) { float f; memcpy(&f, p, 4); return f; }
//
// no caller gets a clone of f. So only this graph can compare the float with what p points to.
func (b *Builder) watchSources(singleEntry bool) {
	for i := range b.edges {
		e := &b.edges[i]
		for t := range e.transfers {
			if b.nodes[t.from.Node].state == live && b.nodes[t.to.Node].isJudgedHere(singleEntry) {
				b.addUnlinked(t.from.Node, &Slot{Span: t.source(), Role: watched, At: e.at})
			}
		}
	}
}

// isJudgedHere reports whether a node learns the last types that are copied into it in its own graph,
// and not in a caller's. With several entries, a caller clones only the edges that its callee reaches.
func (n *Node) isJudgedHere(singleEntry bool) bool {
	return n.state == dead || n.state == live && !singleEntry
}

// compactInto copies the representatives, and all that refers to them, into an empty graph.
func (b *Builder) compactInto(g *Graph) Renumbering {
	renumbered, count := b.renumber()
	g.limits = b.limits
	g.clock = b.clock
	g.nodes = make([]Node, 1, count)

	// The slots of the shared nodes get a block of their own, which is freed when they are published.
	ownCount, sharedCount := b.countSlots()
	ownSlots := make([]Slot, 0, ownCount)
	sharedSlots := make([]Slot, 0, sharedCount)
	for id := 1; id < len(b.nodes); id++ {
		if !b.mergedInto[id].isNull() {
			continue
		}
		n := b.nodes[id]
		block := &ownSlots
		if n.state == shared {
			block = &sharedSlots
		}
		start := len(*block)
		*block = append(*block, n.Slots...)
		n.Slots = slices.Clip((*block)[start:])
		for i := range n.Slots {
			s := &n.Slots[i]
			s.Link = renumbered.Of(s.Link)
			s.conflict = g.refer(b.conflictOf(s))
			s.hops = 0
		}
		g.nodes = append(g.nodes, n)
	}

	g.found = b.found
	for i := range g.found {
		g.found[i].Node = renumbered[g.found[i].Node].Node
	}
	g.edges = append(g.edges, b.edges...)
	renumbered.applyToEdges(g.edges)
	sortEdges(g.edges)
	g.calls = b.calls
	renumbered.applyToCalls(g.calls)
	g.keepNames(b.anchors.all, renumbered)
	return renumbered
}

// renumber gives the representatives of a flattened graph new ids in a row, and returns one more than the last.
func (b *Builder) renumber() (Renumbering, NodeID) {
	renumbered := make(Renumbering, len(b.nodes))
	next := NodeID(1)
	for id := 1; id < len(b.nodes); id++ {
		if b.mergedInto[id].isNull() {
			renumbered[id].Node = next
			next++
		}
	}
	for id, into := range b.mergedInto {
		if !into.isNull() {
			renumbered[id] = renumbered.Of(into)
		}
	}
	return renumbered, next
}

func (b *Builder) countSlots() (own, inShared int) {
	for id := range b.nodes {
		n := &b.nodes[id]
		if n.state == shared {
			inShared += len(n.Slots)
		} else {
			own += len(n.Slots)
		}
	}
	return own, inShared
}

// applyToEdges renumbers edges between representatives. They will be new to the graph that gets them.
func (r Renumbering) applyToEdges(edges []edge) {
	for i := range edges {
		e := &edges[i]
		e.from.Node = r[e.from.Node].Node
		e.to.Node = r[e.to.Node].Node
		e.followedAt = 0
	}
}

func (r Renumbering) applyToCalls(calls []Call) {
	for i := range calls {
		for c := range calls[i].cells {
			*c = r.Of(*c)
		}
	}
}

// moveTo makes a summary refer to the closed graph in place of the builder.
func (s *Summary) moveTo(g *Graph, renumbered Renumbering) {
	s.graph = g
	renumbered.applyToEdges(s.edges)
	renumbered.applyToCalls(s.calls)
	for c := range s.cells {
		*c = renumbered.Of(*c)
	}
}
