package dsgraph

import "slices"

// A Pair says where offset 0 of a callee's node lies in the graph of a caller.
type Pair struct {
	Callee NodeID
	Caller Cell
}

// A cloner copies part of a closed graph into another, and merges as it goes.
type cloner struct {
	*Graph
	from  *Graph
	whole bool // shared nodes come with their contents
	pairs []Pair
	first int // of the pairs that are this clone's
	next  int // of those whose node is still to be cloned
}

func (g *Graph) cloner(from *Graph, whole bool, pairs []Pair) cloner {
	if len(g.images) < len(from.nodes) {
		g.images = make([]Cell, 2*len(from.nodes))
	}
	g.via = ViaCall
	return cloner{Graph: g, from: from, whole: whole, pairs: pairs, first: len(pairs), next: len(pairs)}
}

// bindCall calls join for each cell of a function and the cell that a call has in its place.
func bindCall(formals, call Signature, join func(formal, actual Cell)) {
	for i := range min(len(formals.Results), len(call.Results)) {
		join(formals.Results[i], call.Results[i])
	}
	for i, actual := range call.Params {
		if i < len(formals.Params) {
			join(formals.Params[i], actual)
		} else {
			join(formals.Rest, actual)
		}
	}
}

// Recurse binds a call to a function in the same graph, which merges their contexts.
func (g *Graph) Recurse(formals, call Signature) {
	g.via = ViaCall
	bindCall(formals, call, g.Unify)
	g.via = ViaPointer
}

// Apply clones a summary into g at a call (rule 6), and appends where its live nodes went to pairs.
func (g *Graph) Apply(s *Summary, call Signature, pairs []Pair) []Pair {
	c := g.cloner(s.graph, false, pairs)
	bindCall(s.Signature, call, c.bind)
	c.finish(s.edges, s.calls)
	live := c.pairs[:len(pairs)]
	for _, p := range c.pairs[len(pairs):] {
		if s.graph.nodes[p.Callee].state != shared {
			live = append(live, p)
		}
	}
	return live
}

// Publish merges the shared part of a closed graph into g, the globals graph. The graphs whose
// summaries it applied must have been published.
func (g *Graph) Publish(from *Graph) {
	c := g.cloner(from, true, nil)
	for _, a := range from.anchors {
		home, _ := g.Anchor(a.Anchor)
		c.bind(a.cell, home)
	}
	c.run()
	for id := range from.nodes {
		if from.nodes[id].state == shared {
			c.image(Cell{Node: NodeID(id)})
			c.run()
		}
	}
	var edges []edge
	for _, e := range from.edges {
		if from.nodes[e.from.Node].state == shared && from.nodes[e.to.Node].state == shared {
			edges = append(edges, e)
		}
	}
	c.finish(edges, from.calls)
	if from.globals = g; len(c.pairs) > 0 {
		from.homes = make([]Cell, len(from.nodes))
	}
	for _, p := range c.pairs {
		n := &from.nodes[p.Callee]
		from.homes[p.Callee], n.Slots, n.wide = p.Caller, nil, 0
	}
	from.calls = nil
	from.edges = slices.Clone(slices.DeleteFunc(from.edges, func(e edge) bool {
		return from.Shared(e.to.Node) && (e.kind == copying || from.Shared(e.from.Node)) || e.kind == copying && !from.settles(e.flow)
	}))
}

// Rehome tells a published graph that the globals graph was closed.
func (g *Graph) Rehome(globals *Graph, moved []Cell) {
	g.globals = globals
	for i, home := range g.homes {
		g.homes[i] = home.Moved(moved)
	}
}

// bind makes a cell of the source lie at a cell of the target.
func (c *cloner) bind(from, to Cell) {
	switch image := c.images[from.Node]; {
	case from.Node == 0 || to.Node == 0:
	case image.Node != 0:
		c.unify(c.Offset(image, from.Offset), to)
	default:
		c.images[from.Node] = c.Offset(to, -from.Offset)
		c.pairs = append(c.pairs, Pair{from.Node, c.images[from.Node]})
	}
}

// image returns where a cell of the source lies, which is a new node if nothing was bound to it.
func (c *cloner) image(from Cell) Cell {
	if from.Node == 0 {
		return Cell{}
	}
	if c.images[from.Node].Node == 0 {
		c.bind(Cell{Node: from.Node}, c.NewNode())
	}
	return c.Offset(c.images[from.Node], from.Offset)
}

func (c *cloner) run() {
	for ; c.next < len(c.pairs); c.next++ {
		c.drain()
		c.clone(c.pairs[c.next].Callee, c.Find(c.pairs[c.next].Caller))
	}
	c.drain()
}

func (c *cloner) clone(id NodeID, into Cell) {
	from := &c.from.nodes[id]
	if from.state == shared && !c.whole {
		name := c.from.nameOf(id)
		anchor, _ := c.Anchor(name.Anchor)
		c.unify(anchor, c.Offset(into, name.cell.Offset))
		return
	}
	c.absorb(into, from)
	if n := &c.nodes[into.Node]; len(n.Slots) == 0 && len(from.Slots) > 0 && c.from.contexts == nil &&
		n.Period == from.Period && into.Offset == 0 && n.Escaped() == from.Escaped() {
		c.cloneAll(from, into.Node)
		return
	}
	for i := range from.Slots {
		s := from.Slots[i]
		if s.Role&inherited != 0 {
			continue
		}
		link := s.Link
		s.Offsets, s.Link = s.Shift(into.Offset), Cell{}
		if c.images[link.Node].Node != 0 {
			s.Link, link = c.image(link), Cell{}
		}
		c.bind(link, c.insert(into.Node, &s))
	}
}

// cloneAll gives an empty node the slots of another, which have met each other already.
func (c *cloner) cloneAll(from *Node, id NodeID) {
	slots := append(c.room(len(from.Slots)), from.Slots...)
	for i := range slots {
		if slots[i].Link = c.image(slots[i].Link); from.Escaped() {
			c.escape(slots[i].Link.Node, from.Cause)
		}
	}
	n := &c.nodes[id]
	n.Slots, n.wide, n.watch, n.stamp = slots, from.wide, from.watch, c.clock
}

func (c *cloner) finish(edges []edge, calls []Call) {
	c.run()
	for _, e := range edges {
		e.from, e.to = c.image(Cell{Node: e.from.Node}).Place(e.from.Offsets), c.image(Cell{Node: e.to.Node}).Place(e.to.Offsets)
		c.edges = append(c.edges, e)
	}
	for _, call := range calls {
		cells := append(append(make([]Cell, 0, len(call.Results)+len(call.Params)), call.Results...), call.Params...)
		call.Results, call.Params = cells[:len(call.Results):len(call.Results)], cells[len(call.Results):]
		for cell := range call.cells {
			*cell = c.image(*cell)
		}
		c.calls = append(c.calls, call)
	}
	c.run()
	for _, p := range c.pairs[c.first:] {
		c.images[p.Callee] = Cell{}
	}
	c.via = ViaPointer
}
