package dsgraph

import "iter"

// A Cause is the reason that a node escapes. The zero Cause is none.
type Cause struct {
	At   Origin
	Kind CauseKind
}

// CauseKind tells causes apart. The client's own kinds start at FirstCause.
type CauseKind uint8

// The causes that rule 3 finds.
const (
	NoCause CauseKind = iota
	Exposed           // a pointer to it is read as a number
	Forged            // a pointer to it is read where a number was written
	FirstCause
)

// Escape hands a node to unseen code (rule 3).
func (b *Builder) Escape(id NodeID, cause Cause) {
	b.queueEscape(id, cause)
	b.drain()
}

// queueEscape marks a node at once, and leaves its links to drain. A node keeps its first cause.
func (b *Builder) queueEscape(id NodeID, cause Cause) {
	id = b.Find(Cell{Node: id}).Node
	n := &b.nodes[id]
	if id == 0 || n.Escaped() {
		return
	}
	n.Cause = cause
	n.changedAt = b.clock
	b.pendingEscapes = append(b.pendingEscapes, id)
}

func (b *Builder) escapeLinks(id NodeID) {
	n := b.Node(id)
	for i := range n.Slots {
		b.queueEscape(n.Slots[i].Link.Node, n.Cause)
	}
}

// escapeIfNumber lets the target of a pointer escape if an overlapping slot has its bytes as a number.
func (b *Builder) escapeIfNumber(n *Node, pointer, number *Slot) {
	// A mixed node, such as the arguments of a variadic call, has separate values on the same bytes.
	// A number there that is too short to be an address was passed as a number.
	passedAsNumber := n.Flags&Mixed != 0 && number.Type.Typed() && number.Width < pointer.Width
	if pointer.Role&Holds != 0 && number.Role&Leaks != 0 && !passedAsNumber {
		b.queueEscape(pointer.Link.Node, number.cause(Exposed))
	}
	if pointer.Role&Wants != 0 && number.Role&Forges != 0 {
		b.queueEscape(pointer.Link.Node, number.cause(Forged))
	}
}

// EscapedSites yields the sites of each node that has escaped so far, with its cause.
func (b *Builder) EscapedSites() iter.Seq2[*Sites, Cause] { return b.escapedSites }

// EscapedSites yields the sites of each node that escapes in this graph, with its cause.
func (c *Closed) EscapedSites() iter.Seq2[*Sites, Cause] { return c.graph.escapedSites }

func (c *core) escapedSites(yield func(*Sites, Cause) bool) {
	for id := range c.nodes {
		n := &c.nodes[id]
		if n.Escaped() && n.Sites != nil && !yield(n.Sites, n.Cause) {
			return
		}
	}
}
