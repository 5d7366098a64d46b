package dsgraph

import "slices"

// flowFrom returns the flow of an edge that leaves a node, if there is one.
func (e *edge) flowFrom(id NodeID) (flow, bool) {
	if e.from.Node == id {
		return e.flow, true
	}
	return e.reverse(), e.kind != copying
}

// bridge adds an edge for each way through dead nodes, since callers get none of those. It reports
// false if it had to share a node instead.
func (d *divider) bridge() bool {
	var bridges []edge
	for i := range d.edges {
		e := &d.edges[i]
		for _, start := range [...]NodeID{e.from.Node, e.to.Node} {
			f, ok := e.flowFrom(start)
			if !ok || d.nodes[start].state == dead || d.nodes[f.to.Node].state != dead {
				continue
			}
			if bridges, ok = d.appendBridges(bridges, f, int32(i)); !ok {
				d.raise(f.to.Node, shared)
				return false
			}
		}
	}
	if len(bridges) > 0 {
		d.edges = append(d.edges, bridges...)
		d.tidy()
		d.index()
	}
	return true
}

func (d *divider) appendBridges(bridges []edge, first flow, index int32) ([]edge, bool) {
	ways, last := []flow{first}, []int32{index}
	for i := 0; i < len(ways); i++ {
		through := ways[i].to.Node
		if d.nodes[through].state != dead {
			bridges = append(bridges, edge{flow: ways[i], at: d.edges[last[i]].at})
			continue
		}
		for _, j := range d.touch[through] {
			next, ok := d.edges[j].flowFrom(through)
			if !ok || j == last[i] && next.kind != copying && next.from.Node != next.to.Node {
				continue
			}
			if way, ok := ways[i].then(next, d.nodes[through].Period); ok && !slices.Contains(ways, way) {
				ways, last = append(ways, way), append(last, j)
			}
			if len(ways) > maxRelays {
				return nil, false
			}
		}
	}
	return bridges, true
}

// then returns a flow that moves each byte that f moves and next moves on, where f's target is a
// node with a period. It reports false if there is no such byte.
func (f flow) then(next flow, period int32) (flow, bool) {
	first, second := unbounded(f.size), unbounded(next.size)
	d, ok := next.from.Sub(f.to.Offsets).Repeat(period).Within(1-second, first-1)
	both := flow{from: f.from, to: next.to}
	switch {
	case !ok:
	case d.Exact():
		skip := max(d.Lo, 0)
		both.from.Offsets, both.to.Offsets = f.from.Shift(skip), next.to.Shift(skip-d.Lo)
		both.size = Size(min(first, second+int64(d.Lo)) - int64(skip))
	case d.Low() >= 0 && next.size < Far && (f.size == Far || d.High()+second <= first):
		both.from.Offsets, both.size = f.from.Add(d), next.size
	case d.High() <= 0 && f.size < Far && (next.size == Far || first-d.Low() <= second):
		both.to.Offsets, both.size = next.to.Sub(d), f.size
	default:
		step := GCD(int64(d.Stride), int64(d.Lo))
		step = GCD(GCD(step, int64(f.size%Far)), int64(next.size%Far))
		both.from.Offsets, both.to.Offsets = f.from.Add(Range(0, first-step, 0, step)), next.to.Add(Range(0, second-step, 0, step))
		both.size = int32(step)
	}
	return both, ok
}
