package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// Unify makes two cells one (rule 2). It does nothing if either is null.
func (b *Builder) Unify(x, y Cell) {
	b.queueUnify(x, y)
	b.drain()
}

func (b *Builder) queueUnify(x, y Cell) {
	if x != y && !x.isNull() && !y.isNull() {
		b.pendingMerges = append(b.pendingMerges, [2]Cell{x, y})
	}
}

// queueFold gives a node the period 1, by making two neighbouring offsets one.
func (b *Builder) queueFold(id NodeID) {
	b.pendingMerges = append(b.pendingMerges, [2]Cell{{id, 0}, {id, 1}})
}

// merge makes two cells of representatives one.
func (b *Builder) merge(x, y Cell) {
	if x.Node == y.Node {
		b.addPeriod(x.Node, int64(x.Offset)-int64(y.Offset), b.at)
		return
	}
	// The node with more slots is kept, so that each slot moves only a few times.
	if len(b.nodes[x.Node].Slots) < len(b.nodes[y.Node].Slots) {
		x, y = y, x
	}
	kept := &b.nodes[x.Node]
	gone := b.nodes[y.Node]
	into := b.offset(x, -y.Offset)
	b.mergedInto[y.Node] = into
	b.nodes[y.Node] = Node{}

	if kept.MergedAt == NoOrigin && kept.inUse() && gone.inUse() {
		kept.MergedAt = b.at
	}
	b.absorb(into, &gone)
	kept.changedAt = b.clock

	// A call that binds a formal to its argument only gives one object a second name.
	via := b.via
	twoObjects := kept.Sites != nil && gone.Sites != nil && kept.Sites != gone.Sites
	if via != ViaCall || twoObjects {
		b.via = ViaMerge
	}
	for _, s := range gone.Slots {
		s.Offsets = s.Shift(into.Offset)
		b.add(into.Node, &s)
	}
	b.via = via
}

// absorb adds all that is known of a node, except its slots, to a cell of a representative.
func (b *Builder) absorb(into Cell, from *Node) {
	n := &b.nodes[into.Node]
	n.Sites = n.Sites.Union(from.Sites)
	n.Flags |= from.Flags
	n.reach.include(from.reach, into.Offset)
	n.shuffled = n.shuffled || from.shuffled
	if from.Start > -memory.Far {
		n.Start = max(n.Start, memory.Size(int64(from.Start)+int64(into.Offset)))
	}
	if from.end < memory.Far {
		n.end = min(n.end, memory.Size(max(int64(from.end)+int64(into.Offset), -memory.Far)))
	}
	if n.MergedAt == NoOrigin {
		n.MergedAt = from.MergedAt
	}
	if from.Escaped() {
		b.queueEscape(into.Node, from.Cause)
	}
	b.addPeriod(into.Node, int64(from.Period), from.FoldedAt)
}

// addPeriod makes the offsets of a representative count modulo a distance too.
func (b *Builder) addPeriod(id NodeID, distance int64, at Origin) {
	if distance == 0 {
		return
	}
	n := &b.nodes[id]
	period := memory.GCD(distance, int64(n.Period))
	if period > memory.MaxStride {
		period = memory.GCD(period, memory.MaxStride)
	}
	if period == int64(n.Period) {
		return
	}
	n.Period = int32(period)
	n.FoldedAt = at
	n.changedAt = b.clock
	n.Flags |= Array
	if period == 1 {
		n.Flags |= Folded
	}

	// Slots that were apart may overlap now, so all are added anew.
	slots := n.Slots
	n.Slots = nil
	n.wide = 0
	via := b.via
	b.via = ViaFold
	for i := range slots {
		b.add(id, &slots[i])
	}
	b.via = via
}
