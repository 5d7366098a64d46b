package dsgraph

import (
	"math/bits"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

type edgeKind uint8

const (
	plainCopy    edgeKind = iota
	looseWindow           // a constant offset may leave it
	sealedWindow          // nothing leaves it
)

// An edge is a copy or a window. It stands for as long as its nodes do, because slots that are added
// later must cross it too.
type edge struct {
	transfer   // for a window, from the parent to the window
	kind       edgeKind
	entry      int32 // of a window, the furthest offset in it at which a pointer is known to start
	at         Origin
	followedAt uint32 // the graph's clock when it was last followed
}

func (e *edge) isWindow() bool { return e.kind != plainCopy }

// transfers yields the ways in which an edge moves bytes.
func (e *edge) transfers(yield func(transfer) bool) {
	if yield(e.transfer) && e.isWindow() {
		yield(e.reverse())
	}
}

// upToDate reports whether an edge has been followed since its two nodes last changed.
func (c *core) upToDate(e *edge) bool {
	return e.followedAt > max(c.nodes[e.from.Node].changedAt, c.nodes[e.to.Node].changedAt)
}

// startFollowing notes that what is added next comes over an edge.
func (c *core) startFollowing(e *edge) {
	c.clock++
	c.at = e.at
	e.followedAt = c.clock
}

// Copy adds a copy of size bytes (rule 4). It takes effect when the graph is solved or closed.
func (b *Builder) Copy(to, from Place, size int32) {
	if size > 0 {
		b.edges = append(b.edges, edge{transfer: transfer{from, to, size}, kind: plainCopy, at: b.at})
	}
}

// Solve follows the copies and windows until nothing changes.
func (b *Builder) Solve() {
	b.drain()
	b.via = ViaCopy
	for changed := len(b.edges) > 0; changed; {
		changed = false
		b.simplifyEdges()
		for i := range b.edges {
			if b.update(&b.edges[i]) {
				changed = true
			}
		}
		slices.Reverse(b.edges) // so that a chain is followed in one round, whichever way it runs
	}
	b.via = ViaPointer
}

// update follows an edge if that is due, and reports whether it was.
func (b *Builder) update(e *edge) bool {
	b.findEnds(e)
	if b.isLeft(e) {
		b.startFollowing(e)
		b.collapse(e)
		return true
	}
	if b.upToDate(e) {
		return false
	}
	since := e.followedAt
	b.startFollowing(e)
	if !b.follow(e, since) {
		b.nodes[e.from.Node].shuffled = true
		b.collapse(e)
	}
	// A copy carries nothing back of what it has just added at one end, so that alone does not make
	// it due again.
	if !e.isWindow() && e.from.Node != e.to.Node && len(b.pendingEscapes) == 0 {
		b.clock++
		e.followedAt = b.clock
	}
	b.drain()
	return true
}

// findEnds moves the ends of an edge to their representatives. All slots there are new to it.
func (b *Builder) findEnds(e *edge) {
	if b.mergedInto[e.from.Node].isNull() && b.mergedInto[e.to.Node].isNull() {
		return
	}
	e.from = b.findPlace(e.from)
	e.to = b.findPlace(e.to)
	e.followedAt = 0
}

// collapse replaces an edge by unifying its ends, as classic DSA does with every copy.
func (b *Builder) collapse(e *edge) {
	b.Unify(b.Cell(e.from), b.Cell(e.to))
	e.size = 0 // for simplifyEdges to drop it
}

// follow carries the slots that have changed since some time along an edge. It reports false if they go
// round in a cycle.
func (b *Builder) follow(e *edge, since uint32) bool {
	if !e.isWindow() {
		return b.carry(e.transfer, since)
	}
	b.shareEscape(e)
	return b.carry(e.transfer, since) && b.carry(e.reverse(), since)
}

// carry moves what is written forwards, and what is read backwards. It reports false if a slot has
// been through too many copies.
func (b *Builder) carry(t transfer, since uint32) bool {
	from, to := &b.nodes[t.from.Node], &b.nodes[t.to.Node]

	// All slots are collected before one is added, because the two nodes may be one.
	slots := b.scratch[:0]
	if !to.opaque() {
		slots = t.appendCarried(slots, from, from.Cause, writes.changedSince(since))
	}
	forwards := len(slots)
	if !from.opaque() {
		slots = t.reverse().appendCarried(slots, to, to.Cause, reads.changedSince(since))
	}
	b.scratch = slots
	return b.addCarried(t.to.Node, slots[:forwards]) && b.addCarried(t.from.Node, slots[forwards:])
}

func (b *Builder) addCarried(id NodeID, slots []Slot) bool {
	for i := range slots {
		if int(slots[i].hops) > b.limits.Hops {
			return false
		}
		b.add(id, &slots[i])
	}
	return true
}

// simplifyEdges gives each edge its simplest form, and drops those that say nothing new.
func (b *Builder) simplifyEdges() {
	// An open hash table, with one more than the index of each edge that is kept. This runs in each
	// round of each graph, where a map would cost several times as much.
	size := 1 << bits.Len(uint(2*len(b.edges)))
	b.edgeTable = append(b.edgeTable[:0], make([]int32, size)...)
	table := b.edgeTable

	kept := b.edges[:0]
	for _, e := range b.edges {
		if !b.simplify(&e) {
			continue
		}
		bucket := e.hash() & (size - 1)
		for table[bucket] != 0 && !kept[table[bucket]-1].equals(&e) {
			bucket = (bucket + 1) & (size - 1)
		}
		if table[bucket] == 0 {
			kept = append(kept, e)
			table[bucket] = int32(len(kept))
		}
		same := &kept[table[bucket]-1]
		same.entry = max(same.entry, e.entry)
	}
	b.edges = kept
}

func (e *edge) equals(other *edge) bool { return e.transfer == other.transfer && e.kind == other.kind }

// goldenRatio spreads the bits of a number over a hash, as in Fibonacci hashing.
const goldenRatio = 0x9e3779b97f4a7c15

func (e *edge) hash() int {
	var h uint64
	for _, n := range [...]int32{int32(e.from.Node), e.from.Lo, int32(e.to.Node), e.to.Lo, e.size} {
		h = (h + uint64(n)) * goldenRatio
	}
	return int(h >> 33)
}

// simplify gives an edge its simplest form, and reports whether it still says anything.
func (b *Builder) simplify(e *edge) bool {
	b.findEnds(e)
	from, to := &b.nodes[e.from.Node], &b.nodes[e.to.Node]
	e.from.Offsets = e.from.Modulo(from.Period)
	e.to.Offsets = e.to.Modulo(to.Period)
	if e.size == 0 {
		return false
	}
	ontoItself := e.from == e.to && e.from.Exact()
	if e.isWindow() {
		return !ontoItself
	}
	if ontoItself {
		// The node learns nothing from it. But if the node is a window, or becomes one in a caller,
		// the one cell may be several in the parent: memmove(&s->a[i], &s->a[j], n).
		from.shuffled = true
		return false
	}
	if from.opaque() && to.opaque() {
		return false
	}
	if from == to && e.from.Exact() && e.to.Exact() && e.source().Overlaps(e.target(), 0) {
		e.spread()
	}
	return true
}

// spread rewrites a move that overlaps itself, such as memmove(a, a+1, n). That carries each element
// on, step by step, through all of its range. One copy from any element to any other says so at once.
func (e *edge) spread() {
	lo := int64(min(e.from.Lo, e.to.Lo))
	step := int64(max(e.from.Lo, e.to.Lo)) - lo
	e.from.Offsets = memory.Range(lo, lo+memory.OrInfinity(e.size)+step-1, lo, step)
	e.to = e.from
	e.size = memory.Size(step)
	e.followedAt = 0
}
