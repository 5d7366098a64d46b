package dsgraph

import (
	"iter"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// An Origin names the instruction or global behind a fact. The client gives it its meaning.
type Origin int32

// NoOrigin is the absence of an origin.
const NoOrigin Origin = -1

// A NodeID names a node of one graph. The zero NodeID is no node.
type NodeID int32

// A Cell is an offset in a node. The zero Cell is where a null pointer points.
type Cell struct {
	Node   NodeID
	Offset int32
}

func (c Cell) isNull() bool { return c.Node == 0 }

// A Place is some offsets in a node.
type Place struct {
	Node NodeID
	memory.Offsets
}

// Place returns c plus some offsets.
func (c Cell) Place(o memory.Offsets) Place { return Place{c.Node, o.Shift(c.Offset)} }

// Flags are the properties of a node.
type Flags uint16

// The flags of classic DSA, and four more.
const (
	OnStack    Flags = 1 << iota // it holds a stack object
	OnHeap                       // it holds a heap object
	InGlobal                     // it holds a global or a function
	Read                         // it is read
	Modified                     // it is written
	Array                        // it is indexed by a variable
	Folded                       // its offsets are not told apart
	Incomplete                   // a later phase, or code outside, may add to what is known of it
	External                     // unseen code may reach it
	Unknown                      // it may be memory from no site of the module
	IntToPtr                     // a pointer to it is made from an integer
	PtrToInt                     // a pointer to it becomes an integer

	Mixed   // it holds values of any type by design, which is no conflict
	Handed  // some of its bytes escape through a sealed window, although the node itself does not
	Partial // it is a window
	Stored  // a node of the globals graph links to it
)

// A Node is a set of objects that a graph does not tell apart. Callers must not change it.
type Node struct {
	Slots    []Slot // the wide ones in order of offset, and then the narrow ones in order of offset
	Sites    *Sites // where its objects are allocated
	Cause    Cause  // why it escapes, if it does
	Period   int32  // 0, or the modulus of its offsets
	Start    int32  // every object has the bytes from Start up to end, as far as sizes are known
	MergedAt Origin // what first unified it with another node that was in use
	FoldedAt Origin // what gave it its period
	Flags    Flags

	state      state
	retained   bool  // the formals or the results reach it
	shuffled   bool  // a copy moves bytes within it, between offsets that it does not tell apart
	hasWatched bool  // one of its slots is watched
	wide       int32 // how many of its slots are wide
	end        int32 // see Start
	reach      reach
	changedAt  uint32 // the graph's clock when it last changed
}

var emptyNode = Node{Start: -memory.Far, end: memory.Far, reach: noReach, MergedAt: NoOrigin, FoldedAt: NoOrigin}

// Escaped reports whether unseen code or a forged address may reach the node.
func (n *Node) Escaped() bool { return n.Cause.Kind != NoCause }

// opaque reports whether a node is folded and escaped. Its cause then says all that its slots would.
func (n *Node) opaque() bool { return n.Period == 1 && n.Escaped() }

// inUse reports whether anything is known of the objects of a node.
func (n *Node) inUse() bool { return n.Sites != nil || len(n.Slots) > 0 }

// findSlot returns the index of the slot that s can be joined with, or else where s belongs.
func (n *Node) findSlot(s *Slot) (index int, found bool) {
	start, end := 0, int(n.wide)
	if s.isNarrow() {
		start, end = int(n.wide), len(n.Slots)
	}
	index = n.search(start, end, int64(s.Lo))
	for ; index < end && n.Slots[index].Lo == s.Lo; index++ {
		if n.Slots[index].canJoin(s) {
			return index, true
		}
	}
	return index, false
}

// search returns the index of the first slot from lo up to hi that starts at or behind an offset.
// It is the hottest loop of the package, and slices.BinarySearchFunc would copy each slot it compares.
func (n *Node) search(lo, hi int, offset int64) int {
	for lo < hi {
		mid := int(uint(lo+hi) / 2)
		if int64(n.Slots[mid].Lo) < offset {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Overlapping yields the slots that may share a byte with a span.
func (n *Node) Overlapping(s memory.Span) iter.Seq[*Slot] {
	return func(yield func(*Slot) bool) {
		// A narrow slot that overlaps s starts from lo up to end.
		lo, end := s.Low()-maxNarrow, s.End()
		firstNarrow := int(n.wide)
		wrapsAround := n.Period != 0 && (lo < 0 || end > int64(n.Period))
		if wrapsAround {
			end = memory.Infinity
		} else {
			firstNarrow = n.search(firstNarrow, len(n.Slots), lo)
		}

		// A wide slot may reach s from any earlier offset, and with a period from a later one too.
		for i := range n.wide {
			t := &n.Slots[i]
			if n.Period == 0 && t.Low() >= end {
				break
			}
			if n.Period == 0 && t.End() <= lo {
				continue
			}
			if t.Overlaps(s, n.Period) && !yield(t) {
				return
			}
		}
		for i := firstNarrow; i < len(n.Slots) && int64(n.Slots[i].Lo) < end; i++ {
			t := &n.Slots[i]
			if t.Overlaps(s, n.Period) && !yield(t) {
				return
			}
		}
	}
}
