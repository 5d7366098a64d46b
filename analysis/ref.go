package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
)

// A ref is one way in which a value may be an address: a node, plus base, plus inner.
//
// If size is not 0, an array of so many bytes starts at base, and a variable index stays inside it.
type ref struct {
	node        dsgraph.NodeID
	base, inner dsgraph.Offsets
	size        int32
	sealed      bool // not even a constant offset leaves the array
}

// computed is the node of an integer whose origin is not followed. It may be any exposed address.
const computed dsgraph.NodeID = -1

func refTo(c dsgraph.Cell) ref { return ref{node: c.Node, base: dsgraph.At(int64(c.Offset))} }

func (r ref) exact() bool { return r.base.Exact() && r.inner.Exact() }

// inside returns the offsets that r may have in its array, the one behind its end too.
func (r ref) inside() dsgraph.Offsets {
	if inside, ok := r.inner.Within(0, r.length()); ok && r.size != 0 {
		return inside
	}
	return r.inner
}

func (r ref) length() int64 {
	if r.size == dsgraph.Far {
		return infinity
	}
	return int64(r.size)
}

func (r ref) place() dsgraph.Place {
	return dsgraph.Place{Node: r.node, Offsets: r.base.Add(r.inside())}
}

// plain returns r without its array.
func (r ref) plain() ref { return ref{node: r.node, base: r.base.Add(r.inner)} }

// enter returns r as the start of an array.
func (r ref) enter(size int32, sealed bool) ref {
	start := r.inner
	if inside, ok := start.Within(0, r.length()-1); ok && r.size != 0 {
		start = inside
	}
	return ref{node: r.node, base: r.base.Add(start), size: size, sealed: sealed}
}

// add returns r plus some offsets.
func (r ref) add(o dsgraph.Offsets) ref {
	if r.node == computed {
		return r
	}
	if r.size == 0 && (r.base.Exact() || o.Exact() && r.inner.Exact()) {
		r.base = r.base.Add(o)
		return r
	}
	r.inner = r.inner.Add(o)
	if r.size != 0 && !r.sealed && (r.inner.High() < 0 || r.inner.Low() > r.length()) {
		return r.plain()
	}
	return r
}

// locate moves a slot, whose offsets are from r, to where it lies in r's node.
func (r ref) locate(s dsgraph.Slot) dsgraph.Slot {
	confined := r.size != 0 && (!r.inner.Exact() || s.End() >= infinity)
	if s.Move(r.inner); confined {
		s.Confine(r.size)
	}
	s.Move(r.base)
	return s
}

func (r ref) covers(s ref) bool {
	return r.node == s.node && r.size == s.size && r.sealed == s.sealed && r.base.Join(s.base) == r.base && r.inner.Join(s.inner) == r.inner ||
		r.node == s.node && r.size == 0 && r.inner == (dsgraph.Offsets{}) && r.base.Join(s.plain().base) == r.base
}

// widen returns a ref that covers r and s, which have one node, and has no end where r had to grow.
func (r ref) widen(s ref) ref {
	if r.size != 0 && r.size == s.size && r.sealed == s.sealed {
		r.base, r.inner = r.base.Widen(s.base), r.inner.Widen(s.inner)
		return r
	}
	return ref{node: r.node, base: r.plain().base.Widen(s.plain().base)}
}

// joinRef adds r to a set. With widen, it joins the first ref of its node, as do all others of it.
func joinRef(set []ref, r ref, widen bool) []ref {
	first := -1
	for i, old := range set {
		if old.node == r.node && (old == r || old.covers(r)) {
			return set
		}
		if first < 0 && old.node == r.node {
			first = i
		}
	}
	if !widen || first < 0 {
		return append(set, r)
	}
	set[first] = set[first].widen(r)
	kept := set[:first+1]
	for _, old := range set[first+1:] {
		if old.node != r.node || !set[first].covers(old) {
			kept = append(kept, old)
		}
	}
	return kept
}
