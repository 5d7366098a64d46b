package dsgraph

// Escape hands a node to unseen code (rule 3).
func (g *Graph) Escape(id NodeID, cause Cause) {
	g.escape(id, cause)
	g.drain()
}

func (g *Graph) escape(id NodeID, cause Cause) {
	id = g.Find(Cell{Node: id}).Node
	if n := &g.nodes[id]; id != 0 && !n.Escaped() {
		n.Cause, n.stamp = cause, g.clock
		g.escaping = append(g.escaping, id)
	}
}

// Unify makes two cells one (rule 2). It does nothing if either is null.
func (g *Graph) Unify(a, b Cell) {
	g.unify(a, b)
	g.drain()
}

func (g *Graph) unify(a, b Cell) {
	if a != b && a.Node != 0 && b.Node != 0 {
		g.merges = append(g.merges, [2]Cell{a, b})
	}
}

// drain does the merges and escapes that were put off, so that no slot moves while it is looked at.
func (g *Graph) drain() {
	for {
		if last := len(g.merges) - 1; last >= 0 {
			pair := g.merges[last]
			g.merges = g.merges[:last]
			g.merge(g.Find(pair[0]), g.Find(pair[1]))
		} else if last := len(g.escaping) - 1; last >= 0 {
			n := &g.nodes[g.Find(Cell{Node: g.escaping[last]}).Node]
			g.escaping = g.escaping[:last]
			for i := range n.Slots {
				g.escape(n.Slots[i].Link.Node, n.Cause)
			}
		} else {
			return
		}
	}
}

func (g *Graph) merge(a, b Cell) {
	if a.Node == b.Node {
		g.setPeriod(a.Node, int64(a.Offset)-int64(b.Offset), g.At)
		return
	}
	if len(g.nodes[a.Node].Slots) < len(g.nodes[b.Node].Slots) {
		a, b = b, a
	}
	into := g.Offset(a, -b.Offset)
	winner, loser := &g.nodes[a.Node], g.nodes[b.Node]
	g.parents[b.Node], g.nodes[b.Node] = into, Node{}
	if winner.MergedAt == NoOrigin && winner.used() && loser.used() {
		winner.MergedAt = g.At
	}
	g.absorb(into, &loser)
	winner.stamp = g.clock
	via := g.via
	if via != ViaCall || winner.Sites != nil && loser.Sites != nil && winner.Sites != loser.Sites {
		g.via = ViaMerge
	}
	for _, s := range loser.Slots {
		s.Offsets = s.Shift(into.Offset)
		g.insert(a.Node, &s)
	}
	g.via = via
}

func (n *Node) used() bool { return n.Sites != nil || len(n.Slots) > 0 }

// absorb adds all of a node but its slots to the cell of a node that stands for itself.
func (g *Graph) absorb(into Cell, from *Node) {
	n := &g.nodes[into.Node]
	n.Sites, n.Flags = n.Sites.Union(from.Sites), n.Flags|from.Flags
	n.reach.include(from.reach, into.Offset)
	n.shuffled = n.shuffled || from.shuffled
	if from.Start > -Far {
		n.Start = max(n.Start, Size(int64(from.Start)+int64(into.Offset)))
	}
	if from.end < Far {
		n.end = min(n.end, Size(max(int64(from.end)+int64(into.Offset), -Far)))
	}
	if n.MergedAt == NoOrigin {
		n.MergedAt = from.MergedAt
	}
	if from.Escaped() {
		g.escape(into.Node, from.Cause)
	}
	g.setPeriod(into.Node, int64(from.Period), from.FoldedAt)
}

// setPeriod makes a node's offsets count modulo a distance, and checks its slots again.
func (g *Graph) setPeriod(id NodeID, distance int64, at Origin) {
	if distance == 0 {
		return
	}
	n := &g.nodes[id]
	period := GCD(distance, int64(n.Period))
	if period > maxStride {
		period = GCD(period, maxStride)
	}
	if period == int64(n.Period) {
		return
	}
	slots, via := n.Slots, g.via
	n.Period, n.FoldedAt, n.Slots, n.wide, n.stamp, g.via = int32(period), at, nil, 0, g.clock, ViaFold
	if n.Flags |= Array; period == 1 {
		n.Flags |= Folded
	}
	for i := range slots {
		g.insert(id, &slots[i])
	}
	g.via = via
}
