package dsgraph

import "slices"

// nodeWeight is what a node costs to clone, in slots.
const nodeWeight = 10

// A divider sorts the nodes of a solved graph into dead, live and shared.
type divider struct {
	*Graph
	entries []Summary
	touch   [][]int32 // the edges of each node
	seen    []uint32
	epoch   uint32
	stack   []NodeID
}

func (d *divider) index() {
	if len(d.edges) > 0 {
		d.touch = make([][]int32, len(d.nodes))
	}
	for i := range d.edges {
		d.indexEdge(i)
	}
}

func (d *divider) indexEdge(i int) {
	from, to := d.edges[i].from.Node, d.edges[i].to.Node
	if d.touch[from] = append(d.touch[from], int32(i)); to != from {
		d.touch[to] = append(d.touch[to], int32(i))
	}
}

func (d *divider) edgesOf(id NodeID) []int32 {
	if d.touch == nil {
		return nil
	}
	return d.touch[id]
}

func (d *divider) parentsOf(id NodeID, visit func(NodeID)) {
	for _, i := range d.edgesOf(id) {
		if e := &d.edges[i]; e.kind != copying && e.to.Node == id {
			visit(e.from.Node)
		}
	}
}

// needsParent reports whether a window must outlive its parent's last pointer.
func (d *divider) needsParent(e *edge) bool {
	nested := false
	if e.kind == sealed {
		d.parentsOf(e.from.Node, func(NodeID) { nested = true })
	}
	return e.kind == loose || nested
}

// walk calls enter on a node and, each time that it says so, on what that node links to. With
// parents it goes from windows to those too.
func (d *divider) walk(id NodeID, parents bool, enter func(NodeID) bool) {
	for d.stack = append(d.stack[:0], id); len(d.stack) > 0; {
		id, d.stack = d.stack[len(d.stack)-1], d.stack[:len(d.stack)-1]
		if id == 0 || d.nodes[id].state == shared || !enter(id) {
			continue
		}
		for i := range d.nodes[id].Slots {
			if link := d.nodes[id].Slots[i].Link.Node; link != 0 {
				d.stack = append(d.stack, link)
			}
		}
		for _, i := range d.edgesOf(id) {
			if e := &d.edges[i]; parents && e.to.Node == id && d.needsParent(e) {
				d.stack = append(d.stack, e.from.Node)
			}
		}
	}
}

func (d *divider) raise(id NodeID, to state) {
	d.walk(id, to == live, func(id NodeID) bool {
		n := &d.nodes[id]
		if n.state >= to {
			return false
		}
		n.state = to
		return true
	})
}

// visit reports whether a node is new to the current epoch.
func (d *divider) visit(id NodeID) bool {
	isNew := d.seen[id] != d.epoch
	d.seen[id] = d.epoch
	return isNew
}

// weigh returns what it costs to clone all that a node reaches, or a little over a limit.
func (d *divider) weigh(id NodeID, limit int, each func(NodeID)) (weight int) {
	d.epoch++
	d.walk(id, true, func(id NodeID) bool {
		if weight > limit || !d.visit(id) {
			return false
		}
		weight += nodeWeight + len(d.nodes[id].Slots)
		each(id)
		return weight <= limit
	})
	return weight
}

// slim shares what a formal reaches, or a part of it, if that is too much to clone.
func (d *divider) slim(s *Summary, id NodeID) {
	var escaped []NodeID
	weight := d.weigh(id, d.limits.SummaryWeight, func(id NodeID) {
		if n := &d.nodes[id]; n.Escaped() && len(n.Slots) > 0 {
			escaped = append(escaped, id)
		}
	})
	if weight > d.limits.LightWeight && len(escaped) > 0 {
		for _, id := range escaped {
			d.raise(id, shared)
		}
		weight = d.weigh(id, d.limits.SummaryWeight, func(NodeID) {})
	}
	if weight > d.limits.SummaryWeight {
		d.raise(id, shared)
		s.Merged = true
	}
}

func (d *divider) divide() {
	for _, a := range d.anchors {
		d.raise(a.cell.Node, shared)
	}
	for i := range d.entries {
		for c := range d.entries[i].cells {
			d.slim(&d.entries[i], c.Node)
		}
	}
	for i := range d.entries {
		for c := range d.entries[i].cells {
			d.raise(c.Node, live)
		}
	}
	for id := range d.nodes {
		d.nodes[id].retained = d.nodes[id].state == live
	}
	d.divideCalls()
	for !d.shareParents() || !d.bridge() || !d.collectEdges() {
		d.tidy()
		d.index()
	}
	if len(d.entries) == 1 {
		s := &d.entries[0]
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
}

// divideCalls puts the calls that depend on the caller into the summary, and shares the rest.
func (d *divider) divideCalls() {
	for carried := len(d.entries) == 1; carried; {
		s := &d.entries[0]
		carried = false
		d.epoch++
		d.calls = slices.DeleteFunc(d.calls, func(c Call) bool {
			if len(s.calls) == d.limits.SummaryCalls || !d.reachesLive(&c) {
				return false
			}
			for cell := range c.cells {
				if d.nodes[cell.Node].state == dead {
					d.slim(s, cell.Node)
				}
				d.raise(cell.Node, live)
			}
			s.calls, carried = append(s.calls, c), true
			d.epoch++
			return true
		})
	}
	for i := range d.calls {
		for cell := range d.calls[i].cells {
			d.raise(cell.Node, shared)
		}
	}
}

func (d *divider) reachesLive(c *Call) (found bool) {
	for cell := range c.cells {
		d.walk(cell.Node, true, func(id NodeID) bool {
			found = found || d.nodes[id].state == live
			return !found && d.visit(id)
		})
	}
	return found
}

// shareParents shares the dead parents that shared windows need. It reports whether there were none.
func (d *divider) shareParents() bool {
	none := true
	for i := range d.edges {
		if e := &d.edges[i]; d.nodes[e.to.Node].state == shared && d.nodes[e.from.Node].state == dead && d.needsParent(e) {
			d.raise(e.from.Node, shared)
			none = false
		}
	}
	return none
}

// collectEdges gives each summary the edges of its live nodes. It reports false if one had too many.
func (d *divider) collectEdges() bool {
	fits := true
	for i := 0; i < len(d.entries) && len(d.edges) > 0; i++ {
		s := &d.entries[i]
		var roots, reached []NodeID
		for c := range s.cells {
			roots = append(roots, c.Node)
		}
		for j := range s.calls {
			for c := range s.calls[j].cells {
				roots = append(roots, c.Node)
			}
		}
		s.edges = nil
		d.epoch++
		for j := 0; j < len(roots) && len(s.edges) <= d.limits.SummaryEdges; j++ {
			d.walk(roots[j], false, func(id NodeID) bool {
				if !d.visit(id) {
					return false
				}
				reached = append(reached, id)
				for _, k := range d.touch[id] {
					e := &d.edges[k]
					other := e.from.Node + e.to.Node - id
					if d.nodes[other].state == shared || d.nodes[other].state == live && (other == id || d.seen[other] != d.epoch) {
						s.edges, roots = append(s.edges, *e), append(roots, other)
					}
				}
				return true
			})
		}
		if len(s.edges) > d.limits.SummaryEdges {
			for _, id := range reached {
				d.raise(id, shared)
			}
			s.Merged, fits = true, false
		}
	}
	return fits
}

// watchSources asks callers for the types of the live bytes that are copied into such targets.
func (d *divider) watchSources() {
	d.single = len(d.entries) == 1
	d.closed = true // nothing may merge any more
	for _, e := range d.edges {
		for f := range e.flows {
			if d.nodes[f.from.Node].state == live && d.settles(f) {
				d.insert(f.from.Node, &Slot{Span: f.source(), Role: watched, At: e.at})
			}
		}
	}
	d.closed = false
}
