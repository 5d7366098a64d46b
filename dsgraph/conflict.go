package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// Via says what brought the two uses of a conflict together.
type Via uint8

// The kinds of evidence.
const (
	ViaPointer Via = iota // both go through one pointer
	ViaCall               // the pointer is passed to or returned from a function
	ViaCopy               // the bytes are copied
	ViaMerge              // two pointers are stored in one place
	ViaFold               // offsets in the object became uncertain
)

// strength says how likely a conflict is to be real, and not the result of an approximation.
var strength = [...]int{ViaPointer: 5, ViaCall: 4, ViaCopy: 3, ViaMerge: 2, ViaFold: 1}

// Stronger reports whether v is better evidence than w.
func (v Via) Stronger(w Via) bool { return strength[v] > strength[w] }

// Direct reports whether one pointer leads to both uses, with no copy, merge or fold between them.
func (v Via) Direct() bool { return v == ViaPointer || v == ViaCall }

// A Use is one side of a conflict.
type Use struct {
	At           Origin
	Type         memory.Scalar
	Offset, Size int32 // the offset is from the start of the object, as far as that is known
}

// A Conflict is two uses that may give one byte two types, or one use outside its object.
type Conflict struct {
	A, B   Use
	Beyond bool // A lies outside the object, and B has no meaning
	Via    Via
	Join   Origin // what brought A and B together, or NoOrigin
}

// A Found is a conflict, and the node where it first arose.
type Found struct {
	*Conflict
	Node  NodeID
	Sites *Sites // those that the node had then
}

// A conflictRef is one more than an index into the conflicts of a graph.
type conflictRef int32

const noConflict conflictRef = 0

// conflictOf returns the conflict of a slot of this graph, or nil.
func (c *core) conflictOf(s *Slot) *Conflict {
	if s.conflict == noConflict {
		return nil
	}
	return c.conflicts[s.conflict-1]
}

// refer returns how a slot of this graph refers to a conflict, which may be nil.
func (c *core) refer(conflict *Conflict) conflictRef {
	if conflict == nil {
		return noConflict
	}
	push(&c.conflicts, conflict)
	return conflictRef(len(c.conflicts))
}

// clashes reports whether two overlapping slots give a byte two types.
func clashes(s, t *Slot, period int32) bool {
	if !t.Type.Typed() {
		s, t = t, s
	}
	if !t.Type.Typed() {
		return false
	}
	switch s.Type {
	case memory.Untyped, memory.Foreign:
		return false
	case memory.Bits:
		return t.cutAt(s.Offsets, period) || t.cutAt(s.Shift(s.Size), period)
	case t.Type:
		return s.Width != t.Width || s.cutAt(t.Offsets, period) || t.cutAt(s.Offsets, period)
	default:
		return true
	}
}

// compareTypes records the conflict of a slot that was just added with one that it overlaps, if there
// is one (rule 1). The two may be one slot: with a stride or a period it can overlap itself.
func (c *core) compareTypes(id NodeID, added, other *Slot) {
	n := &c.nodes[id]
	if added == other && added.Exact() && n.Period == 0 {
		return
	}
	if (added.Role|other.Role)&inherited != 0 || n.Flags&Mixed != 0 {
		return
	}
	// The bytes that both slots cover lie in the smaller one, so only that is marked.
	smaller, larger := added, other
	if other.Extent() < added.Extent() {
		smaller, larger = other, added
	}
	// One conflict is enough for a verdict. Further ones are kept only if they are the best evidence.
	bestEvidence := c.via == ViaPointer && n.Period == 0
	if smaller.conflict != noConflict && !bestEvidence {
		return
	}
	if !clashes(added, other, n.Period) {
		return
	}

	conflict := &Conflict{A: n.use(other), B: n.use(added)}
	conflict.Via, conflict.Join = c.evidence(n, added, other, larger)
	c.found = append(c.found, Found{conflict, id, n.Sites})
	if smaller.conflict == noConflict {
		smaller.conflict = c.refer(conflict)
	}
}

// evidence returns what brought two clashing slots of a node together.
func (c *core) evidence(n *Node, s, t, larger *Slot) (Via, Origin) {
	// As in buffer[i] and a member behind the buffer, where nothing bounds i.
	unboundedIndex := c.via.Direct() && !larger.Bounded() && s.Stride != t.Stride
	switch {
	case n.Period != 0 && n.Period < max(s.Width, t.Width):
		return ViaFold, n.FoldedAt
	case !larger.Exact() && (s == t || unboundedIndex):
		return ViaFold, larger.At
	case c.via != ViaPointer:
		return c.via, c.at
	case n.MergedAt != NoOrigin:
		return ViaMerge, n.MergedAt
	default:
		return ViaPointer, NoOrigin
	}
}

// use returns a slot of n as one side of a conflict.
func (n *Node) use(s *Slot) Use {
	u := Use{At: s.At, Type: s.Type, Offset: s.Lo, Size: s.Width}
	if n.Start > -memory.Far {
		u.Offset = s.Shift(-n.Start).Lo
	}
	if u.Offset <= -memory.Far && !s.Exact() {
		u.Offset = int32(memory.Mod(int64(u.Offset), int64(s.Stride)))
	}
	return u
}

// findOverruns records a conflict for each access at a constant offset that lies outside an object.
func (c *core) findOverruns() {
	for id := range c.nodes {
		n := &c.nodes[id]
		if n.Period != 0 || n.Start <= -memory.Far {
			continue
		}
		for i := range n.Slots {
			s := &n.Slots[i]
			outside := s.Lo < n.Start || s.End() > memory.OrInfinity(n.end)
			if !outside || s.Role&Touches == 0 || s.conflict != noConflict {
				continue
			}
			conflict := &Conflict{A: n.use(s), B: Use{At: NoOrigin}, Beyond: true, Via: ViaCall, Join: n.MergedAt}
			// If objects of several sites were merged, the access may be meant for a larger one.
			if n.Sites != nil && n.Sites.left != nil && n.MergedAt != NoOrigin {
				conflict.Via = ViaMerge
			}
			c.found = append(c.found, Found{conflict, NodeID(id), n.Sites})
			s.conflict = c.refer(conflict)
		}
	}
}
