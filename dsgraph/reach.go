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

// leaves reports whether a constant offset leads out of some bytes of a node with a period.
func (r reach) leaves(window memory.Span, period int32) bool {
	if period != 0 {
		return r.furthest > window.Size || r.furthest == memory.Far
	}
	return r.lo < window.Lo || int64(r.end) > window.End() || r.end == memory.Far
}
