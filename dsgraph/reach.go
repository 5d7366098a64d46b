package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// A reach says where constant offsets lead from the pointers to a node. It decides whether a window
// is left (rule 5).
type reach struct {
	// Without a period each pointer's offset in the node is known, and these are the bytes that are reached.
	lo, end int32
	// With a period a pointer may be at any element. This is the longest way from one, or Far if one leads back.
	furthest int32
}

var noReach = reach{lo: memory.Far, end: -memory.Far}

// include adds the reach of a node whose offset 0 lies at an offset of this one.
func (r *reach) include(other reach, offset int32) {
	r.lo = min(r.lo, shiftEnd(other.lo, offset))
	r.end = max(r.end, shiftEnd(other.end, offset))
	r.furthest = max(r.furthest, other.furthest)
}

// shiftEnd moves the end of a range, unless that is unbounded.
func shiftEnd(end, by int32) int32 {
	if end <= -memory.Far || end >= memory.Far {
		return end
	}
	return memory.Size(max(int64(end)+int64(by), -memory.Far))
}

// Reach records that a constant offset leads from a pointer to a node up to n bytes on, or back by
// any distance if n < 0. If the node is or becomes a window that ends sooner, it is unified with its parent.
func (b *Builder) Reach(id NodeID, n int64) {
	if n < 0 {
		b.ReachBack(id, memory.Far)
		return
	}
	b.addReach(id, reach{lo: memory.Far, end: memory.Size(n), furthest: memory.Size(n)})
}

// ReachBack records that a constant offset leads n bytes back from a pointer to a node.
func (b *Builder) ReachBack(id NodeID, n int64) {
	b.addReach(id, reach{lo: -memory.Size(n), end: -memory.Far, furthest: memory.Far})
}

func (b *Builder) addReach(id NodeID, r reach) {
	c := b.Find(Cell{Node: id})
	b.nodes[c.Node].reach.include(r, c.Offset)
}

// isLeft reports whether an edge is a window that a constant offset leads out of.
func (b *Builder) isLeft(e *edge) bool {
	if e.kind != looseWindow {
		return false
	}
	window := &b.nodes[e.to.Node]
	r := window.reach
	if window.Period != 0 {
		return int64(e.entry)+int64(r.furthest) > memory.OrInfinity(e.size) || r.furthest == memory.Far
	}
	return r.lo < e.to.Lo || int64(r.end) > e.target().End() || r.end == memory.Far
}
