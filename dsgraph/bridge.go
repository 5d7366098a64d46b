package dsgraph

import "slices"

// flows yields the ways in which an edge moves bytes: one for a copy, and both for a window.
func (e *edge) flows(yield func(flow) bool) {
	if yield(e.flow) && e.kind != copying {
		yield(e.reverse())
	}
}

// bridge adds an edge for each way through dead nodes, since callers get none of those. It reports
// false if it had to share a node instead.
func (d *divider) bridge() bool {
	var bridges []edge
	for i := range d.edges {
		e := &d.edges[i]
		for f := range e.flows {
			if d.nodes[f.from.Node].state == dead || d.nodes[f.to.Node].state != dead {
				continue
			}
			var ok bool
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

// A route is a flow through dead nodes.
type route struct {
	flow
	at     Origin // of its last edge
	window int32  // the index of its last edge if that is a window, or else -1
}

func (d *divider) routeOver(f flow, index int32) route {
	e := &d.edges[index]
	if e.kind == copying || e.from.Node == e.to.Node {
		index = -1
	}
	return route{f, e.at, index}
}

func (d *divider) appendBridges(bridges []edge, first flow, index int32) ([]edge, bool) {
	routes := []route{d.routeOver(first, index)}
	for i := 0; i < len(routes); i++ {
		r := routes[i]
		through := &d.nodes[r.to.Node]
		if through.state != dead {
			bridges = append(bridges, edge{flow: r.flow, at: r.at})
			continue
		}
		for _, j := range d.touch[r.to.Node] {
			if j == r.window && !through.shuffled {
				continue // the bytes would go back to where they came from
			}
			for next := range d.edges[j].flows {
				if next.from.Node != r.to.Node {
					continue
				}
				f, ok := r.then(next, through.Period)
				longer := d.routeOver(f, j)
				if ok && !slices.ContainsFunc(routes, func(r route) bool { return r.flow == f && (r.window < 0 || r.window == longer.window) }) {
					routes = append(routes, longer)
				}
			}
			if len(routes) > d.limits.Routes {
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
