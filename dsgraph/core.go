package dsgraph

// A core is what a graph has in every stage of its life. Slots are added in two stages: with links
// while it is built, and with types only while it is settled.
type core struct {
	limits *Limits
	nodes  []Node // by NodeID; the first stands for no node
	edges  []edge // the copies and windows

	conflicts []*Conflict // what the slots' conflictRefs lead to
	found     []Found     // the conflicts that arose here

	// These two go into the record of each conflict and merge.
	at  Origin // what is being added
	via Via    // by what means

	// The clock advances whenever an edge is followed. An edge need only be followed again if the
	// node at one of its ends has changed since, and then need only carry the slots that have.
	clock uint32

	arena   *arena // nil once the graph is closed
	scratch []Slot // the slots that one edge carries
}

// putSlot gives a node a slot, or joins it with one that the node has, but does not compare it with
// the others. It normalizes s. It returns the slot as it is in the node, and whether that changed.
func (c *core) putSlot(n *Node, s *Slot) (_ *Slot, changed bool) {
	s.normalize(n.Period)
	index, found := n.findSlot(s)
	if !found {
		c.insertSlot(n, index, s)
	} else if !n.Slots[index].join(s) {
		return &n.Slots[index], false
	}
	n.changedAt = c.clock
	n.Slots[index].changedAt = c.clock
	if s.Role&watched != 0 {
		n.hasWatched = true
	}
	return &n.Slots[index], true
}

func (c *core) insertSlot(n *Node, index int, s *Slot) {
	if len(n.Slots) == cap(n.Slots) {
		n.Slots = append(c.arena.allocate(max(2, 2*len(n.Slots))), n.Slots...)
	}
	n.Slots = n.Slots[:len(n.Slots)+1]
	copy(n.Slots[index+1:], n.Slots[index:])
	n.Slots[index] = *s
	if !s.isNarrow() {
		n.wide++
	}
}

// addUnlinked is rule 1 for a slot without a link. It merges no nodes, so it suits a closed graph.
func (c *core) addUnlinked(id NodeID, s *Slot) {
	n := &c.nodes[id]
	added, changed := c.putSlot(n, s)
	if !changed {
		return
	}
	for other := range n.Overlapping(added.Span) {
		c.compareTypes(id, added, other)
	}
}

// An arena hands out room for slots from large blocks. A builder makes very many short lists of slots,
// and all are dropped together when it is closed.
type arena struct{ block []Slot }

// allocate returns an empty slice with room for some slots. A nil arena takes it from the heap.
func (a *arena) allocate(size int) []Slot {
	const (
		smallestBlock = 1 << 6
		largestBlock  = 1 << 14
	)
	if a == nil || size > largestBlock/4 {
		return make([]Slot, 0, size)
	}
	if len(a.block)+size > cap(a.block) {
		a.block = make([]Slot, 0, min(max(2*cap(a.block), smallestBlock, size), largestBlock))
	}
	start := len(a.block)
	a.block = a.block[:start+size]
	return a.block[start:start:len(a.block)]
}

// reset makes the last block free for use again.
func (a *arena) reset() { a.block = a.block[:0] }
