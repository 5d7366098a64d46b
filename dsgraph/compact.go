package dsgraph

import "slices"

// compact returns a closed copy of g without the nodes that were merged away, and where each went.
func (g *Graph) compact(summaries []Summary) (*Graph, []Cell) {
	moved := make([]Cell, len(g.nodes))
	nodes, slots := 1, [2]int{}
	for id := 1; id < len(g.nodes); id++ {
		if g.parents[id].Node == 0 {
			moved[id].Node = NodeID(nodes)
			nodes++
			slots[g.nodes[id].state/shared] += len(g.nodes[id].Slots)
		}
	}
	for id, parent := range g.parents {
		if parent.Node != 0 {
			moved[id] = Cell{moved[parent.Node].Node, parent.Offset}
		}
	}
	c := &Graph{limits: g.limits, closed: true, single: g.single, nodes: make([]Node, 1, nodes), conflicts: g.conflicts, calls: g.calls, clock: g.clock}
	// The slots of the shared nodes lie apart, so that they can be dropped once they are published.
	all := [...][]Slot{make([]Slot, 0, slots[0]), make([]Slot, 0, slots[1])}
	for id := 1; id < len(g.nodes); id++ {
		if n := g.nodes[id]; g.parents[id].Node == 0 {
			part := &all[n.state/shared]
			*part = append(*part, n.Slots...)
			n.Slots = slices.Clip((*part)[len(*part)-len(n.Slots):])
			for i := range n.Slots {
				n.Slots[i].Link.Node, n.Slots[i].hops = moved[n.Slots[i].Link.Node].Node, 0
			}
			c.nodes = append(c.nodes, n)
		}
	}
	for i := range c.conflicts {
		c.conflicts[i].Node = moved[c.conflicts[i].Node].Node
	}
	c.edges = renumberEdges(slices.Clone(g.edges), moved)
	slices.SortStableFunc(c.edges, windowsFirst)
	renumberCalls(c.calls, moved)
	for i := range summaries {
		s := &summaries[i]
		s.graph = c
		renumberEdges(s.edges, moved)
		renumberCalls(s.calls, moved)
		for cell := range s.cells {
			cell.Node = moved[cell.Node].Node
		}
	}
	c.name(g.anchors, moved)
	c.checkSizes()
	return c, moved
}

func renumberEdges(edges []edge, moved []Cell) []edge {
	for i := range edges {
		e := &edges[i]
		e.from.Node, e.to.Node, e.stamp = moved[e.from.Node].Node, moved[e.to.Node].Node, 0
	}
	return edges
}

func renumberCalls(calls []Call, moved []Cell) {
	for i := range calls {
		for cell := range calls[i].cells {
			cell.Node = moved[cell.Node].Node
		}
	}
}

// name keeps the anchors, and picks the one by which callers know each shared node.
func (g *Graph) name(anchors []anchored, moved []Cell) {
	g.anchors = slices.Clone(anchors)
	if len(anchors) > 0 {
		g.names = make([]int32, len(g.nodes))
	}
	for i := range g.anchors {
		a := &g.anchors[i]
		a.cell.Node = moved[a.cell.Node].Node
		if name := &g.names[a.cell.Node]; *name == 0 || a.graph == nil && g.anchors[*name-1].graph != nil {
			*name = int32(i + 1)
		}
	}
}

// nameOf returns an anchor in a shared node.
func (g *Graph) nameOf(id NodeID) anchored {
	if g.names != nil && g.names[id] != 0 {
		return g.anchors[g.names[id]-1]
	}
	return anchored{Anchor{int32(id), g}, Cell{Node: id}}
}

// checkSizes finds the accesses at constant offsets that lie outside an object.
func (g *Graph) checkSizes() {
	for id := range g.nodes {
		n := &g.nodes[id]
		for i := 0; i < len(n.Slots) && n.Period == 0 && n.Start > -Far; i++ {
			s := &n.Slots[i]
			if s.Role&Touches != 0 && s.conflict == nil && (s.Lo < n.Start || s.End() > unbounded(n.end)) {
				c := Conflict{A: n.use(s), B: Use{At: NoOrigin}, Beyond: true, Join: n.MergedAt, Via: ViaMerge}
				if n.Sites == nil || n.Sites.left == nil || n.MergedAt == NoOrigin {
					c.Via = ViaCall
				}
				s.conflict = g.record(NodeID(id), c)
			}
		}
	}
}

// Moved returns where a cell went, given the table from [Graph.Close].
func (c Cell) Moved(moved []Cell) Cell {
	to := moved[c.Node]
	return Cell{to.Node, to.Offset + c.Offset}
}
