package dsgraph

import "slices"

// A Summary is what a call of one function does to the graph of its caller (rule 6).
type Summary struct {
	Signature      // in the closed graph
	Merged    bool // it was too large, so a part of it is shared by all callers

	graph *Graph
	edges []edge // those of the live nodes that the signature reaches
	calls []Call // the deferred calls that depend on the caller
}

// A Pair says where offset 0 of a callee's node lies in the graph of a caller.
type Pair struct {
	Callee NodeID
	Caller Cell
}

// Apply clones a summary into the graph at a call (rule 6), and appends where its live nodes went to pairs.
func (b *Builder) Apply(s *Summary, call Signature, pairs []Pair) []Pair {
	c := b.startClone(s.graph, pairs)
	bindCall(s.Signature, call, c.bind)
	c.finish(s.edges, s.calls)
	live := slices.DeleteFunc(c.pairs[len(pairs):], func(p Pair) bool { return s.graph.Shared(p.Callee) })
	return c.pairs[:len(pairs)+len(live)]
}

// A cloner copies a part of a closed graph into a builder.
//
// It does not make new nodes and then unify them with the arguments. It takes the argument's node as the
// image of the formal's, and so on along the links, so most calls add no node at all.
type cloner struct {
	*Builder // whose images say, by the NodeID in the source, where offset 0 of each node lies
	source   *Graph

	// If set, shared nodes come with their contents. Otherwise only their names do.
	publishing bool

	pairs []Pair // the nodes that have an image, behind the pairs that the client had
	first int    // the first pair of this clone
	next  int    // the first pair whose node is still to be cloned
}

func (b *Builder) startClone(source *Graph, pairs []Pair) cloner {
	if len(b.images) < len(source.nodes) {
		b.images = make([]Cell, 2*len(source.nodes))
	}
	b.via = ViaCall
	return cloner{Builder: b, source: source, pairs: pairs, first: len(pairs), next: len(pairs)}
}

// bind makes a cell of the source lie at a cell of the builder.
func (c *cloner) bind(from, to Cell) {
	if from.isNull() || to.isNull() {
		return
	}
	if image := c.images[from.Node]; !image.isNull() {
		c.queueUnify(c.offset(image, from.Offset), to)
		return
	}
	image := c.offset(to, -from.Offset)
	c.images[from.Node] = image
	c.pairs = append(c.pairs, Pair{from.Node, image})
}

// image returns where a cell of the source lies, which is in a new node if nothing was bound to it.
func (c *cloner) image(from Cell) Cell {
	if from.isNull() {
		return Cell{}
	}
	if c.images[from.Node].isNull() {
		c.bind(Cell{Node: from.Node}, c.NewNode())
	}
	return c.offset(c.images[from.Node], from.Offset)
}

func (c *cloner) imageOfPlace(p Place) Place { return c.image(Cell{Node: p.Node}).Place(p.Offsets) }

// cloneBound clones the nodes that have an image, and so all that they link to.
func (c *cloner) cloneBound() {
	for ; c.next < len(c.pairs); c.next++ {
		c.drain()
		pair := c.pairs[c.next]
		c.cloneNode(pair.Callee, c.Find(pair.Caller))
	}
	c.drain()
}

func (c *cloner) cloneNode(id NodeID, into Cell) {
	from := &c.source.nodes[id]
	if from.state == shared && !c.publishing {
		named := c.source.nameOf(id)
		own, _ := c.cellNamed(named.name)
		c.queueUnify(own, c.offset(into, named.cell.Offset))
		return
	}
	c.absorb(into, from)
	if c.fitsAsItIs(from, into) {
		c.copySlots(from, into.Node)
		return
	}
	for _, s := range from.Slots {
		if s.Role&inherited == 0 {
			c.cloneSlot(s, into)
		}
	}
}

func (c *cloner) cloneSlot(s Slot, into Cell) {
	s.Offsets = s.Shift(into.Offset)
	s.conflict = c.refer(c.source.conflictOf(&s))
	link := s.Link
	if !c.images[link.Node].isNull() {
		s.Link = c.image(link)
		c.add(into.Node, &s)
		return
	}
	// The link has no image yet. What these bytes link to in the builder becomes that.
	s.Link = Cell{}
	c.bind(link, c.add(into.Node, &s))
}

// fitsAsItIs reports whether the slots of a node can be taken over without comparing them again.
func (c *cloner) fitsAsItIs(from *Node, into Cell) bool {
	if c.source.isSettled() { // some slots may be inherited
		return false
	}
	n := &c.nodes[into.Node]
	return len(n.Slots) == 0 && len(from.Slots) > 0 &&
		into.Offset == 0 && n.Period == from.Period && n.Escaped() == from.Escaped()
}

func (c *cloner) copySlots(from *Node, id NodeID) {
	slots := append(c.arena.allocate(len(from.Slots)), from.Slots...)
	for i := range slots {
		s := &slots[i]
		s.conflict = c.refer(c.source.conflictOf(s))
		s.Link = c.image(s.Link)
		s.changedAt = c.clock
		if from.Escaped() {
			c.queueEscape(s.Link.Node, from.Cause)
		}
	}
	n := &c.nodes[id]
	n.Slots = slots
	n.wide = from.wide
	n.hasWatched = from.hasWatched
	n.changedAt = c.clock
}

// finish clones what is bound, then some edges and calls with all that they reach.
func (c *cloner) finish(edges []edge, calls []Call) {
	c.cloneBound()
	for _, e := range edges {
		e.from = c.imageOfPlace(e.from)
		e.to = c.imageOfPlace(e.to)
		push(&c.edges, e)
	}
	for _, call := range calls {
		call.Signature = call.clone()
		for cell := range call.cells {
			*cell = c.image(*cell)
		}
		c.calls = append(c.calls, call)
	}
	c.cloneBound()
	for _, p := range c.pairs[c.first:] {
		c.images[p.Callee] = Cell{}
	}
	c.via = ViaPointer
}
