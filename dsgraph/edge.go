package dsgraph

import (
	"math/bits"
	"slices"
)

type edgeKind uint8

const (
	copying edgeKind = iota
	loose            // a window that a constant offset may leave
	sealed           // a window that nothing leaves
)

// A flow moves size bytes from any place of one set to any of another.
type flow struct {
	from, to Place
	size     int32
	kind     edgeKind // for a window, from is in the parent
}

func (f flow) source() Span  { return f.from.Bytes(f.size) }
func (f flow) target() Span  { return f.to.Bytes(f.size) }
func (f flow) reverse() flow { return flow{f.to, f.from, f.size, f.kind} }

func (f flow) hash() int {
	var h uint64
	for _, n := range [...]int32{int32(f.from.Node), f.from.Lo, int32(f.to.Node), f.to.Lo, f.size} {
		h = (h + uint64(n)) * 0x9e3779b97f4a7c15
	}
	return int(h >> 33)
}

type edge struct {
	flow
	at    Origin
	stamp uint32 // the graph's clock when it was last followed
}

// Copy adds a copy of size bytes (rule 4).
func (g *Graph) Copy(to, from Place, size int32) {
	if size > 0 {
		g.edges = append(g.edges, edge{flow: flow{from, to, size, copying}, at: g.At})
	}
}

// Solve follows the edges until nothing changes.
func (g *Graph) Solve() {
	g.drain()
	g.via = ViaCopy
	for again := len(g.edges) > 0; again; {
		again = false
		g.tidy()
		for i := range g.edges {
			e := &g.edges[i]
			e.from, e.to = g.findPlace(e.from), g.findPlace(e.to)
			from, to := &g.nodes[e.from.Node], &g.nodes[e.to.Node]
			leaves := e.kind == loose && to.reach.leaves(e.target(), to.Period)
			if !leaves && e.stamp > max(from.stamp, to.stamp) {
				continue
			}
			g.clock++
			g.At, e.stamp, again = e.at, g.clock, true
			if leaves || !g.follow(e.flow) {
				if !leaves {
					g.nodes[e.from.Node].shuffled = true
				}
				g.Unify(g.Cell(e.from), g.Cell(e.to))
				e.size = 0
			}
			if e.kind == copying && e.from.Node != e.to.Node && len(g.escaping) == 0 {
				g.clock++ // what a copy added at one end is nothing that it carries back
				e.stamp = g.clock
			}
			g.drain()
		}
		slices.Reverse(g.edges) // so that a chain is followed in one round, whichever way it runs
	}
	g.via = ViaPointer
}

// tidy gives each edge its simplest form, and drops those that say nothing new.
func (g *Graph) tidy() {
	// An open hash table of one more than the index of each edge that is kept.
	size := 1 << bits.Len(uint(2*len(g.edges)))
	g.table = append(g.table[:0], make([]int32, size)...)
	kept := g.edges[:0]
	for _, e := range g.edges {
		e.from, e.to = g.findPlace(e.from), g.findPlace(e.to)
		e.from.Offsets, e.to.Offsets = e.from.Modulo(g.nodes[e.from.Node].Period), e.to.Modulo(g.nodes[e.to.Node].Period)
		if e.size != 0 && e.kind == copying && e.from == e.to {
			g.nodes[e.from.Node].shuffled = true
		}
		if e.size == 0 || e.from == e.to && e.from.Exact() || g.nodes[e.from.Node].lost() && g.nodes[e.to.Node].lost() && e.kind == copying {
			continue
		}
		if e.from.Node == e.to.Node && e.kind == copying && e.from.Exact() && e.to.Exact() && e.source().Overlaps(e.target(), 0) {
			// A move that overlaps itself carries each byte on, step by step, through all of its range.
			lo, step := int64(min(e.from.Lo, e.to.Lo)), GCD(int64(e.from.Lo)-int64(e.to.Lo), 0)
			e.from.Offsets = Range(lo, lo+unbounded(e.size)+step-1, lo, step)
			e.to, e.size, e.stamp = e.from, Size(step), 0
		}
		at := e.hash() & (size - 1)
		for g.table[at] != 0 && kept[g.table[at]-1].flow != e.flow {
			at = (at + 1) & (size - 1)
		}
		if g.table[at] == 0 {
			kept = append(kept, e)
			g.table[at] = int32(len(kept))
		}
	}
	g.edges = kept
}

// follow carries slots along an edge. It reports false if they go round in a cycle.
func (g *Graph) follow(f flow) bool {
	if f.kind == copying {
		return g.carry(f)
	}
	parent, window := &g.nodes[f.from.Node], &g.nodes[f.to.Node]
	switch {
	case parent.Escaped():
		g.escape(f.to.Node, parent.Cause)
	case window.Escaped() && f.kind == loose:
		g.escape(f.from.Node, window.Cause)
	case window.Escaped():
		parent.Flags |= Handed
	}
	return g.carry(f) && g.carry(f.reverse())
}

// carry moves what is written forwards, and what is read backwards.
func (g *Graph) carry(f flow) bool {
	from, to := &g.nodes[f.from.Node], &g.nodes[f.to.Node]
	if from.lost() && to.lost() {
		return true
	}
	forwards := g.scratch[:0]
	if !to.lost() {
		forwards = g.mirror(forwards, from, from.Cause, f, Holds|Forges, true)
	}
	both := forwards
	if !from.lost() {
		both = g.mirror(both, to, to.Cause, f.reverse(), Wants|Leaks, false)
	}
	g.scratch = both
	for i := range both {
		if int(both[i].hops) > g.limits.Hops {
			return false
		}
		if i < len(forwards) {
			g.insert(f.to.Node, &both[i])
		} else {
			g.insert(f.from.Node, &both[i])
		}
	}
	return true
}

// lost reports whether a node is folded and escaped. Its cause then says all that its slots would.
func (n *Node) lost() bool { return n.Period == 1 && n.Escaped() }

// mirror appends the slots that a flow makes of those of n, its source: with some of their roles,
// and with or without their types.
func (g *Graph) mirror(out []Slot, n *Node, cause Cause, f flow, roles Role, types bool) []Slot {
	if cause.Kind != NoCause {
		s := Slot{Span: f.target(), At: cause.At, Why: cause.Kind, Role: roles &^ linked}
		if types {
			s.Type = Foreign
		}
		out = append(out, s)
	}
	if n.lost() {
		return out
	}
	for t := range n.Overlapping(f.source()) {
		s := *t
		s.Role, s.hops, s.conflict = s.Role&roles, s.hops+1, nil
		if !types || t.Role&Stays != 0 {
			s.Type = Untyped
		}
		if s.Role&linked == 0 {
			s.Link = Cell{}
		}
		if s.Role == 0 && s.Type == Untyped {
			continue
		}
		if whole, ok := s.clip(f.source(), n.Period); ok {
			whole.Move(f.to.Offsets)
			out = append(out, whole)
		}
		if s.Type.Typed() || s.Type == Bits && s.Role != 0 {
			out = s.appendFragments(out, f, n.Period)
		}
	}
	return out
}

// appendFragments appends the parts of the scalars of s that the ends of a flow cut through.
func (s Slot) appendFragments(out []Slot, f flow, period int32) []Slot {
	reach := min(s.Width-1, f.size)
	for _, end := range [...]struct{ cut, start int32 }{{0, 0}, {f.size, f.size - reach}} {
		if end.cut == Far || !s.cutAt(f.from.Shift(end.cut), period) {
			continue
		}
		part := s
		if part.Type = Fragment; s.Type == Bits {
			part.Type = Untyped
		}
		if part, ok := part.clip(f.from.Shift(end.start).Bytes(reach), period); ok {
			part.Move(f.to.Shift(end.start))
			out = append(out, part)
		}
	}
	return out
}
