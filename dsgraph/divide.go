package dsgraph

import "slices"

// A state says what becomes of a node when its graph is closed (rule 6).
type state uint8

const (
	dead   state = iota // callers never see it, like a local whose address stays in its function
	live                // each call clones it
	shared              // all calls use the one node that it becomes in the globals graph
)

// nodeWeight is what a node costs to clone, in slots.
const nodeWeight = 10

// A divider gives each node of a solved and flattened graph its state, and fills the summaries.
// A node that is shared stays so, which is why it ends.
type divider struct {
	*Builder
	summaries []Summary
	incident  edgeIndex
	routes    []route // see findRoutes

	// A search visits each node once. Counting the searches saves clearing the marks.
	search    uint32
	visitedIn []uint32 // by node
	stack     []NodeID
}

func divide(b *Builder, summaries []Summary) {
	d := &divider{Builder: b, summaries: summaries, visitedIn: make([]uint32, len(b.nodes))}
	d.incident.build(d.edges, len(d.nodes))
	for _, named := range d.anchors.all {
		d.share(named.cell.Node)
	}
	for i := range summaries {
		for c := range summaries[i].cells {
			d.shareExcess(&summaries[i], c.Node)
		}
	}
	d.findLive()
	for id := range d.nodes {
		d.nodes[id].retained = d.nodes[id].state == live
	}

	// With several entries there is no one caller that a call could go up to.
	if len(summaries) == 1 {
		d.carryCalls(&summaries[0])
	}
	for i := range d.calls {
		for c := range d.calls[i].cells {
			d.share(c.Node)
		}
	}
	for !d.divideEdges() {
		d.reindex()
	}
	if len(summaries) == 1 {
		d.takeBackSharedCalls(&summaries[0])
	}
}

// divideEdges gives the summaries their edges. It reports false if it had to share more nodes first.
func (d *divider) divideEdges() bool {
	if slices.ContainsFunc(d.edges, func(e edge) bool { return e.isWindow() }) {
		// A parent may have been live only for a window that is shared now. No caller would clone it.
		d.findLive()
	}
	return d.shareParents() && d.addBridges() && d.collectEdges()
}

func (d *divider) reindex() {
	d.simplifyEdges()
	d.incident.build(d.edges, len(d.nodes))
}

// An edgeIndex lists the edges at each node.
type edgeIndex struct {
	starts []int32 // by node: where its list starts in all
	all    []int32
}

func (x *edgeIndex) build(edges []edge, nodes int) {
	*x = edgeIndex{}
	if len(edges) == 0 {
		return
	}
	// Let each start be the end of its list, and then fill the lists backwards.
	x.starts = make([]int32, nodes+1)
	for i := range edges {
		for id := range edges[i].ends {
			x.starts[id]++
		}
	}
	for id := range nodes {
		x.starts[id+1] += x.starts[id]
	}
	x.all = make([]int32, x.starts[nodes])
	for i := len(edges) - 1; i >= 0; i-- {
		for id := range edges[i].ends {
			x.starts[id]--
			x.all[x.starts[id]] = int32(i)
		}
	}
}

// at returns the indices of the edges that start or end at a node.
func (x *edgeIndex) at(id NodeID) []int32 {
	if x.starts == nil {
		return nil
	}
	return x.all[x.starts[id]:x.starts[id+1]]
}

// ends yields the one or two nodes of an edge.
func (e *edge) ends(yield func(NodeID) bool) {
	if yield(e.from.Node) && e.to.Node != e.from.Node {
		yield(e.to.Node)
	}
}

// A path says what a walk follows.
type path uint8

const (
	linksOnly       path = iota
	linksAndParents      // also from a window to its parents
)

// walk calls enter on a node and, each time that it says so, on the nodes that the path leads to from there.
// It leaves out shared nodes.
func (d *divider) walk(start NodeID, follow path, enter func(NodeID) bool) {
	d.stack = append(d.stack[:0], start)
	for len(d.stack) > 0 {
		id := pop(&d.stack)
		n := &d.nodes[id]
		if id == 0 || n.state == shared || !enter(id) {
			continue
		}
		for i := range n.Slots {
			if link := n.Slots[i].Link; !link.isNull() {
				d.stack = append(d.stack, link.Node)
			}
		}
		if follow == linksOnly {
			continue
		}
		for _, i := range d.incident.at(id) {
			if e := &d.edges[i]; e.to.Node == id && e.isWindow() {
				d.stack = append(d.stack, e.from.Node)
			}
		}
	}
}

func (d *divider) startSearch() { d.search++ }

func (d *divider) visited(id NodeID) bool { return d.visitedIn[id] == d.search }

// visit marks a node, and reports whether it is new to the search.
func (d *divider) visit(id NodeID) bool {
	isNew := !d.visited(id)
	d.visitedIn[id] = d.search
	return isNew
}

// share makes all that a node reaches shared.
func (d *divider) share(start NodeID) {
	d.walk(start, linksOnly, func(id NodeID) bool {
		d.nodes[id].state = shared
		return true
	})
}

// findLive makes the nodes that the summaries reach live, and the others dead, unless they are shared.
func (d *divider) findLive() {
	for id := range d.nodes {
		if d.nodes[id].state == live {
			d.nodes[id].state = dead
		}
	}
	for i := range d.summaries {
		for id := range d.summaries[i].roots {
			d.keepLive(id)
		}
	}
}

// roots yields the nodes of a summary's signature and of its calls.
func (s *Summary) roots(yield func(NodeID) bool) {
	for c := range s.cells {
		if !yield(c.Node) {
			return
		}
	}
	for i := range s.calls {
		for c := range s.calls[i].cells {
			if !yield(c.Node) {
				return
			}
		}
	}
}

// keepLive makes the dead nodes that a node reaches live. The parent of a live window is live too:
// a caller may leave the window by a constant offset, or ask whether it overlaps another window.
func (d *divider) keepLive(start NodeID) {
	d.walk(start, linksAndParents, func(id NodeID) bool {
		wasDead := d.nodes[id].state == dead
		d.nodes[id].state = live
		return wasDead
	})
}

// weigh returns what it costs to clone all that a node reaches, but stops counting a little over the
// limit. It also returns the escaped nodes with slots that it counted.
func (d *divider) weigh(start NodeID) (weight int, escaped []NodeID) {
	limit := d.limits.SummaryWeight
	d.startSearch()
	d.walk(start, linksAndParents, func(id NodeID) bool {
		if weight > limit || !d.visit(id) {
			return false
		}
		n := &d.nodes[id]
		weight += nodeWeight + len(n.Slots)
		if n.Escaped() && len(n.Slots) > 0 {
			escaped = append(escaped, id)
		}
		return weight <= limit
	})
	return weight, escaped
}

// shareExcess shares what a formal reaches, or the escaped part of that, if it is too much to clone.
func (d *divider) shareExcess(s *Summary, formal NodeID) {
	weight, escaped := d.weigh(formal)
	if weight > d.limits.LightWeight && len(escaped) > 0 {
		for _, id := range escaped {
			d.share(id)
		}
		weight, _ = d.weigh(formal)
	}
	if weight > d.limits.SummaryWeight {
		d.share(formal)
		s.Merged = true
	}
}

// carryCalls moves the deferred calls that depend on the caller into the summary, up to its limit.
// The cells of such a call become live, so further calls may then depend on the caller.
func (d *divider) carryCalls(s *Summary) {
	for {
		carried := len(s.calls)
		d.startSearch()
		d.calls = slices.DeleteFunc(d.calls, func(c Call) bool {
			if len(s.calls) >= d.limits.SummaryCalls || !d.reachesLive(&c) {
				return false
			}
			d.carryCall(s, c)
			d.startSearch() // nodes that led to nothing live may do so now
			return true
		})
		if len(s.calls) == carried {
			return
		}
	}
}

func (d *divider) carryCall(s *Summary, c Call) {
	for cell := range c.cells {
		if d.nodes[cell.Node].state == dead {
			d.shareExcess(s, cell.Node)
		}
		d.keepLive(cell.Node)
	}
	s.calls = append(s.calls, c)
}

// reachesLive reports whether a cell of a call leads to a live node. It skips the nodes that the
// current search has visited, which led to none.
func (d *divider) reachesLive(c *Call) (found bool) {
	for cell := range c.cells {
		d.walk(cell.Node, linksAndParents, func(id NodeID) bool {
			if d.nodes[id].state == live {
				found = true
			}
			return !found && d.visit(id)
		})
	}
	return found
}

// takeBackSharedCalls removes the calls from a summary whose cells have all been shared since.
func (d *divider) takeBackSharedCalls(s *Summary) {
	s.calls = slices.DeleteFunc(s.calls, func(c Call) bool {
		for cell := range c.cells {
			if d.nodes[cell.Node].state == live {
				return false
			}
		}
		d.calls = append(d.calls, c)
		return true
	})
}

// shareParents shares the dead parents of shared windows. It reports whether there were none.
func (d *divider) shareParents() (none bool) {
	none = true
	for i := range d.edges {
		e := &d.edges[i]
		if d.nodes[e.to.Node].state == shared && d.nodes[e.from.Node].state == dead && e.isWindow() {
			d.share(e.from.Node)
			none = false
		}
	}
	return none
}

// collectEdges gives each summary the edges of its live nodes. If one would have too many, it shares
// those nodes and reports false.
func (d *divider) collectEdges() (fits bool) {
	fits = true
	for i := range d.summaries {
		s := &d.summaries[i]
		s.edges = nil
		if len(d.edges) == 0 {
			continue
		}
		reached := d.collectEdgesOf(s)
		if len(s.edges) > d.limits.SummaryEdges {
			for _, id := range reached {
				d.share(id)
			}
			s.Merged = true
			fits = false
		}
	}
	return fits
}

// collectEdgesOf gives a summary its edges, or some more than the limit. It returns the nodes that it reached.
func (d *divider) collectEdgesOf(s *Summary) (reached []NodeID) {
	roots := slices.Collect(s.roots)
	enter := func(id NodeID) bool {
		if !d.visit(id) {
			return false
		}
		reached = append(reached, id)
		for _, i := range d.incident.at(id) {
			e := &d.edges[i]
			other := e.from.Node
			if other == id {
				other = e.to.Node
			}
			takenAtOtherEnd := other != id && d.nodes[other].state == live && d.visited(other)
			if d.nodes[other].state != dead && !takenAtOtherEnd {
				s.edges = append(s.edges, *e)
				roots = append(roots, other)
			}
		}
		return true
	}
	d.startSearch()
	for next := 0; next < len(roots) && len(s.edges) <= d.limits.SummaryEdges; next++ {
		d.walk(roots[next], linksOnly, enter)
	}
	return reached
}
