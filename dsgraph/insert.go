package dsgraph

// A Use is one side of a conflict.
type Use struct {
	At           Origin
	Type         Scalar
	Offset, Size int32
}

// A Conflict is two uses that may give one byte two types, or one use outside its object.
type Conflict struct {
	A, B   Use
	Beyond bool
	Via    Via
	Join   Origin
}

// A Found is a conflict, and the node where it first arose.
type Found struct {
	*Conflict
	Node  NodeID
	Sites *Sites // those that the node had then
}

// Conflicts returns those that arose in g, and not in a graph that was applied to it.
func (g *Graph) Conflicts() []Found { return g.conflicts }

// Add gives a node a slot (rule 1), and returns its link. If the role needs a link and s has
// none, that is the link that the bytes already have, or a new node.
func (g *Graph) Add(id NodeID, s Slot) Cell {
	c := g.Find(Cell{Node: id})
	s.Offsets = s.Shift(c.Offset)
	link := g.insert(c.Node, &s)
	g.drain()
	return link
}

// insert is Add for a node that stands for itself. It changes s, and leaves merges to drain.
func (g *Graph) insert(id NodeID, s *Slot) Cell {
	n := &g.nodes[id]
	if n.Period != 0 || s.Stride != 0 || s.Size != s.Width {
		s.normalize(n.Period)
	}
	at, found := n.find(s)
	if found {
		t := &n.Slots[at]
		if t.conflict == nil {
			t.conflict = s.conflict
		}
		if g.unify(s.Link, t.Link); s.Role&^t.Role == 0 && s.Type <= t.Type {
			return t.Link
		}
		t.extend(s)
	} else {
		g.open(n, at, s)
	}
	if t := &n.Slots[at]; t.Role&linked != 0 && t.Link.Node == 0 {
		t.Link = g.NewNode()
		n = &g.nodes[id]
	}
	s = &n.Slots[at]
	n.stamp, n.watch = g.clock, n.watch || s.Role&watched != 0
	if n.Escaped() && !g.closed {
		g.escape(s.Link.Node, n.Cause)
	}
	for t := range n.Overlapping(s.Span) {
		g.meet(id, s, t)
	}
	if int(n.wide) > g.limits.WideSlots && !g.closed {
		g.unify(Cell{Node: id}, Cell{id, 1})
	}
	return s.Link
}

// find returns the index of the slot that s can be joined with, or else where s belongs.
func (n *Node) find(s *Slot) (at int, found bool) {
	start, end := 0, int(n.wide)
	if s.isField() {
		start, end = end, len(n.Slots)
	}
	for at = n.search(start, end, int64(s.Lo)); at < end && n.Slots[at].Lo == s.Lo; at++ {
		t := &n.Slots[at]
		if t.Span == s.Span && (t.Role^s.Role)&(inherited|Stays) == 0 && joinable(s, t) {
			return at, true
		}
	}
	return at, false
}

// joinable reports whether one of two slots on the same bytes says all that both do about types.
func joinable(s, t *Slot) bool {
	if s.Type > t.Type {
		s, t = t, s
	}
	return s.Type == Untyped || s.Width == t.Width && (s.Type == t.Type || s.Type == Bits && t.Type.Typed())
}

func (s *Slot) extend(t *Slot) {
	if t.Type > s.Type {
		s.Type, s.Width, s.At = t.Type, t.Width, t.At
	}
	if s.Link.Node == 0 {
		s.Link = t.Link
	}
	if s.Why == NoCause {
		s.Why = t.Why
	}
	s.Role, s.hops = s.Role|t.Role, t.hops
}

// search returns the index of the first slot from lo up to hi that starts at or behind an offset.
func (n *Node) search(lo, hi int, offset int64) int {
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); int64(n.Slots[mid].Lo) < offset {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// open puts a slot at an index.
func (g *Graph) open(n *Node, at int, s *Slot) {
	if len(n.Slots) == cap(n.Slots) {
		n.Slots = append(g.room(max(2, 2*len(n.Slots))), n.Slots...)
	}
	n.Slots = n.Slots[:len(n.Slots)+1]
	copy(n.Slots[at+1:], n.Slots[at:])
	n.Slots[at] = *s
	if !s.isField() {
		n.wide++
	}
}

// room returns an empty slice with room for some slots.
func (g *Graph) room(size int) []Slot {
	const largest = 1 << 14
	if g.closed || size > largest/4 {
		return make([]Slot, 0, size)
	}
	if len(g.arena)+size > cap(g.arena) {
		g.arena = make([]Slot, 0, min(max(2*cap(g.arena), 64, size), largest))
	}
	start := len(g.arena)
	g.arena = g.arena[:start+size]
	return g.arena[start:start:len(g.arena)]
}

// Overlapping yields the slots that may share a byte with a span.
func (n *Node) Overlapping(s Span) func(yield func(*Slot) bool) {
	return func(yield func(*Slot) bool) {
		lo, end := s.Low()-maxField, s.End()
		first := int(n.wide)
		if n.Period != 0 && (lo < 0 || end > int64(n.Period)) {
			end = Infinity // it wraps around
		} else {
			first = n.search(first, len(n.Slots), lo)
		}
		for i := 0; i < int(n.wide) && (n.Period != 0 || n.Slots[i].Low() < end); i++ {
			t := &n.Slots[i]
			if (n.Period != 0 || t.End() > lo) && t.Overlaps(s, n.Period) && !yield(t) {
				return
			}
		}
		for i := first; i < len(n.Slots) && int64(n.Slots[i].Lo) < end; i++ {
			if t := &n.Slots[i]; t.Overlaps(s, n.Period) && !yield(t) {
				return
			}
		}
	}
}

// meet applies rules 1 and 3 to two slots that overlap. They may be one slot.
func (g *Graph) meet(id NodeID, s, t *Slot) {
	n := &g.nodes[id]
	if (s.Role|t.Role)&linked != 0 && !g.closed {
		g.unify(s.Link, t.Link)
		g.convert(n, s, t)
		g.convert(n, t, s)
	}
	if s == t && s.Stride|n.Period == 0 || (s.Role|t.Role)&inherited != 0 || n.Flags&Mixed != 0 {
		return
	}
	smaller, larger := s, t
	if t.End()-t.Low() < s.End()-s.Low() {
		smaller, larger = t, s
	}
	if (smaller.conflict == nil || g.via == ViaPointer && n.Period == 0) && clashes(s, t, n.Period) {
		found := Conflict{A: n.use(t), B: n.use(s), Via: g.via, Join: g.At}
		if larger.Stride != 0 && (s == t || g.via < ViaCopy && !larger.Bounded() && s.Stride != t.Stride) {
			found.Via, found.Join = ViaFold, larger.At // only an index of unknown range brings them together
		}
		c := g.record(id, found)
		if smaller.conflict == nil {
			smaller.conflict = c
		}
	}
}

// convert lets a pointer escape if its bytes are also a number.
func (g *Graph) convert(n *Node, pointer, number *Slot) {
	if pointer.Role&Holds != 0 && number.Role&Leaks != 0 && (n.Flags&Mixed == 0 || !number.Type.Typed() || number.Width >= pointer.Width) {
		g.escape(pointer.Link.Node, number.cause(Exposed))
	}
	if pointer.Role&Wants != 0 && number.Role&Forges != 0 {
		g.escape(pointer.Link.Node, number.cause(Forged))
	}
}

func (g *Graph) record(id NodeID, c Conflict) *Conflict {
	switch n := &g.nodes[id]; {
	case c.Beyond:
	case n.Period != 0 && n.Period < max(c.A.Size, c.B.Size):
		c.Via, c.Join = ViaFold, n.FoldedAt
	case c.Via == ViaPointer && n.MergedAt != NoOrigin:
		c.Via, c.Join = ViaMerge, n.MergedAt
	case c.Via == ViaPointer:
		c.Join = NoOrigin
	}
	g.conflicts = append(g.conflicts, Found{&c, id, g.nodes[id].Sites})
	return &c
}

func (n *Node) use(s *Slot) Use {
	u := Use{At: s.At, Type: s.Type, Offset: s.Lo, Size: s.Width}
	if n.Start > -Far {
		u.Offset = s.Shift(-n.Start).Lo
	}
	if u.Offset <= -Far && s.Stride != 0 {
		u.Offset = int32(mod(int64(u.Offset), int64(s.Stride)))
	}
	return u
}

// Has reports whether a conflict of the node's own satisfies a test.
func (n *Node) Has(test func(*Conflict) bool) bool {
	for i := range n.Slots {
		if c := n.Slots[i].conflict; c != nil && test(c) {
			return true
		}
	}
	return false
}
