package dsgraph

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// A Builder takes the facts of some functions, and then closes into their graph. One goroutine may
// use it at a time, for one graph after the other.
//
// Nodes are merged all the time, but a cell or a node id that it returned stays valid until it is closed.
type Builder struct {
	core

	// This is the forest of union-find. For a node that was merged into another, it has where offset 0
	// went. For a representative, a node that still stands for itself, it has the null cell.
	mergedInto []Cell

	// A merge moves slots, so it is put off while slots are being looked at. So is the spread of an escape.
	pendingMerges  [][2]Cell
	pendingEscapes []NodeID

	anchors anchorTable
	calls   []Call // the deferred ones

	// Memory that is kept for the next use.
	images    []Cell  // see cloner
	edgeTable []int32 // see simplifyEdges
}

// NewBuilder returns a builder with an empty graph.
func NewBuilder(limits Limits) *Builder {
	b := new(Builder)
	b.init(limits)
	return b
}

func (b *Builder) init(limits Limits) {
	b.limits = &limits
	b.arena = new(arena)
	b.reset()
}

// reset empties b, and keeps its memory for the next graph.
func (b *Builder) reset() {
	b.nodes = append(b.nodes[:0], emptyNode)
	b.mergedInto = append(b.mergedInto[:0], Cell{})
	b.edges = b.edges[:0]
	b.conflicts = b.conflicts[:0]
	b.found = nil
	b.calls = nil
	b.anchors.reset()
	b.arena.reset()
	b.at = NoOrigin
	b.via = ViaPointer
	b.clock = 1
}

// SetOrigin says what the next facts come from. Merges and conflicts record it.
func (b *Builder) SetOrigin(at Origin) { b.at = at }

// NewNode adds a node of which nothing is known, and returns its offset 0.
func (b *Builder) NewNode() Cell {
	push(&b.nodes, emptyNode)
	push(&b.mergedInto, Cell{})
	return Cell{Node: NodeID(len(b.nodes) - 1)}
}

// Node returns the representative of a node. The pointer is valid until the graph next changes.
func (b *Builder) Node(id NodeID) *Node { return &b.nodes[b.Find(Cell{Node: id}).Node] }

// Find returns c as a cell of its node's representative.
func (b *Builder) Find(c Cell) Cell {
	for {
		into := b.mergedInto[c.Node]
		if into.isNull() {
			return c
		}
		// Skip a step of the path, so that the next search is shorter.
		if next := b.mergedInto[into.Node]; !next.isNull() {
			into = b.offset(next, into.Offset)
			b.mergedInto[c.Node] = into
		}
		c = b.offset(into, c.Offset)
	}
}

func (b *Builder) findPlace(p Place) Place { return b.Find(Cell{Node: p.Node}).Place(p.Offsets) }

// offset returns c + n. An offset too large to count folds the node.
func (b *Builder) offset(c Cell, n int32) Cell {
	sum := int64(c.Offset) + int64(n)
	if sum <= -memory.Far/2 || sum >= memory.Far/2 {
		b.queueFold(c.Node)
		sum = 0
	}
	return Cell{c.Node, int32(sum)}
}

// Cell returns one cell that stands for all of p, which gives its node a period if p is not exact.
func (b *Builder) Cell(p Place) Cell {
	if p.Exact() {
		return b.offset(Cell{Node: p.Node}, p.Lo)
	}
	c := Cell{p.Node, int32(memory.Mod(int64(p.Lo), int64(p.Stride)))}
	b.Unify(c, Cell{c.Node, c.Offset + p.Stride})
	return c
}

// Mark sets flags on a node.
func (b *Builder) Mark(id NodeID, flags Flags) { b.Node(id).Flags |= flags }

// Allocate records that objects of some sites start at c. A size below 0 is not known.
func (b *Builder) Allocate(c Cell, sites *Sites, size int64, flags Flags) {
	c = b.Find(c)
	n := &b.nodes[c.Node]
	n.Sites = sites.Union(n.Sites)
	n.Flags |= flags
	if size >= 0 {
		n.Start = max(n.Start, c.Offset)
		n.end = min(n.end, memory.Size(int64(c.Offset)+min(size, memory.Far)))
	}
}

// Add gives a node a slot (rule 1), and returns its link. If the role needs a link and s has
// none, that is the link that the bytes already have, or a new node.
func (b *Builder) Add(id NodeID, s Slot) Cell {
	c := b.Find(Cell{Node: id})
	s.Offsets = s.Shift(c.Offset)
	link := b.add(c.Node, &s)
	b.drain()
	return link
}

// add is Add for a representative. It normalizes s, and only queues the merges and escapes that follow.
func (b *Builder) add(id NodeID, s *Slot) Cell {
	added, changed := b.putSlot(&b.nodes[id], s)
	b.queueUnify(s.Link, added.Link)
	if !changed {
		return added.Link
	}
	if added.Role&linked != 0 && added.Link.isNull() {
		added.Link = b.NewNode()
	}
	n := &b.nodes[id] // NewNode may have moved the nodes, but not their slots
	if n.Escaped() {
		b.queueEscape(added.Link.Node, n.Cause)
	}
	for other := range n.Overlapping(added.Span) {
		if (added.Role|other.Role)&linked != 0 {
			b.queueUnify(added.Link, other.Link)
			b.escapeIfNumber(n, added, other)
			b.escapeIfNumber(n, other, added)
		}
		b.compareTypes(id, added, other)
	}
	if int(n.wide) > b.limits.WideSlots {
		b.queueFold(id)
	}
	return added.Link
}

// drain does the merges and escapes that were put off, and those that follow from them.
func (b *Builder) drain() {
	for {
		switch {
		case len(b.pendingMerges) > 0:
			pair := pop(&b.pendingMerges)
			b.merge(b.Find(pair[0]), b.Find(pair[1]))
		case len(b.pendingEscapes) > 0:
			b.escapeLinks(pop(&b.pendingEscapes))
		default:
			return
		}
	}
}
