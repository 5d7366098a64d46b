package dsgraph

import "slices"

// addBridges adds a copy for each way through dead nodes, since callers get none of those (rule 6). For
//
//	void swap(T *a, T *b) { T t = *a; *a = *b; *b = t; }
//
// the copies from a to t and from t to b give a bridge from a to b. It reports false if there were
// too many ways, so that it had to share a dead node instead.
func (d *divider) addBridges() bool {
	var bridges []edge
	for i := range d.edges {
		for t := range d.edges[i].transfers {
			if d.nodes[t.from.Node].state == dead || d.nodes[t.to.Node].state != dead {
				continue
			}
			routes, ok := d.findRoutes(d.routeOver(t, int32(i)))
			if !ok {
				d.share(t.to.Node)
				return false
			}
			for _, r := range routes {
				if d.nodes[r.to.Node].state != dead {
					bridges = append(bridges, edge{transfer: r.transfer, kind: plainCopy, at: r.at})
				}
			}
		}
	}
	if len(bridges) > 0 {
		d.edges = append(d.edges, bridges...)
		d.reindex()
	}
	return true
}

// A route is what a chain of edges does, of which all but the last lead to a dead node.
type route struct {
	transfer
	at Origin // of the last edge

	// If the last edge joins a window and its parent, this is its index. Going straight back over it
	// moves nothing: the bytes are the same ones under another name. That holds even where the window
	// has a period, unless a copy has shuffled them there.
	wayBack int32
}

const noWayBack = -1

// routeOver returns a route whose last edge has the given index.
func (d *divider) routeOver(t transfer, last int32) route {
	e := &d.edges[last]
	r := route{transfer: t, at: e.at, wayBack: noWayBack}
	if e.isWindow() && e.from.Node != e.to.Node {
		r.wayBack = last
	}
	return r
}

// covers reports whether all that can follow from other also follows from r.
func (r route) covers(other route) bool {
	return r.transfer == other.transfer && (r.wayBack == noWayBack || r.wayBack == other.wayBack)
}

// findRoutes returns a route and all that continue it. It reports false if they are too many.
func (d *divider) findRoutes(first route) ([]route, bool) {
	d.routes = append(d.routes[:0], first)
	for next := 0; next < len(d.routes); next++ {
		r := d.routes[next]
		end := &d.nodes[r.to.Node]
		if end.state != dead {
			continue
		}
		for _, i := range d.incident.at(r.to.Node) {
			if i == r.wayBack && !end.shuffled {
				continue
			}
			d.extendRoute(r, i)
			if len(d.routes) > d.limits.Routes {
				return nil, false
			}
		}
	}
	return d.routes, true
}

// extendRoute adds the routes that continue r over the edge with an index, if they are new.
func (d *divider) extendRoute(r route, index int32) {
	for next := range d.edges[index].transfers {
		if next.from.Node != r.to.Node {
			continue
		}
		both, ok := r.then(next, d.nodes[r.to.Node].Period)
		if !ok {
			continue
		}
		longer := d.routeOver(both, index)
		if !slices.ContainsFunc(d.routes, func(known route) bool { return known.covers(longer) }) {
			d.routes = append(d.routes, longer)
		}
	}
}
