package dsgraph

import "slices"

// The limits on a summary. What is past them is shared, which merges its calling contexts.
const (
	maxWeight   = 1500 // of what one formal reaches, in slots
	nodeWeight  = 10
	maxEdges    = 400
	maxCalls    = 16
	maxRelays   = 64  // flows that one edge is continued into through dead nodes
	lightWeight = 160 // a summary above it shares its escaped nodes, which lose no verdict by it
)

type state uint8

const (
	dead state = iota
	live
	shared
)

// An Anchor names a node that all graphs share. The client numbers its own, such as globals.
type Anchor struct {
	Index int32
	graph *Graph // if set, Index is a shared node of this closed graph
}

type anchored struct {
	Anchor
	cell Cell
}

// Anchor returns the cell of an anchor, and whether it is new to g.
func (g *Graph) Anchor(a Anchor) (c Cell, isNew bool) {
	if a.graph != nil && a.graph.globals == g {
		return a.graph.homes[a.Index], false
	}
	c, ok := g.anchorAt[a]
	if !ok {
		c = g.NewNode()
		g.anchorAt[a], g.anchors = c, append(g.anchors, anchored{a, c})
	}
	return c, !ok
}

// Anchored returns the cell of an anchor, or null if g does not have it.
func (g *Graph) Anchored(a Anchor) Cell { return g.anchorAt[a] }

// A Signature is the cells that a function, or a call, takes and gives. Any of them may be null.
type Signature struct {
	Results, Params []Cell
	Rest            Cell // what a function's variadic arguments point to
}

func (s *Signature) cells(yield func(*Cell) bool) {
	for _, list := range [...][]Cell{s.Results, s.Params} {
		for i := range list {
			if list[i].Node != 0 && !yield(&list[i]) {
				return
			}
		}
	}
	if s.Rest.Node != 0 {
		yield(&s.Rest)
	}
}

// A Call is a call through a pointer whose targets are not known yet.
type Call struct {
	At     Origin
	Target Cell
	Signature
}

func (c *Call) cells(yield func(*Cell) bool) {
	if yield(&c.Target) {
		c.Signature.cells(yield)
	}
}

// Defer adds a call. It goes up with the summaries until it is published.
func (g *Graph) Defer(c Call) {
	if c.Target.Node != 0 {
		g.calls = append(g.calls, c)
	}
}

// TakeCalls removes the deferred calls from g.
func (g *Graph) TakeCalls() []Call {
	calls := g.calls
	g.calls = nil
	return calls
}

// A Summary is what a call of one function does to the graph of its caller (rule 6).
type Summary struct {
	Signature
	Merged bool // it was too large, so a part of it is shared by all callers

	graph *Graph
	edges []edge
	calls []Call
}

// A divider sorts the nodes of a solved graph into dead, live and shared.
type divider struct {
	*Graph
	entries []Summary
	touch   [][]int32 // the edges of each node
	seen    []uint32
	epoch   uint32
	stack   []NodeID
}

// Close finishes g. It returns a compact graph that no longer merges, a summary for each entry, and
// for each node of g its cell in the new graph. Then g is of use only to [Graph.Reset].
func (g *Graph) Close(entries []Signature) (closed *Graph, summaries []Summary, moved []Cell) {
	g.Solve()
	g.flatten()
	d := &divider{Graph: g, entries: make([]Summary, len(entries)), seen: make([]uint32, len(g.nodes))}
	for i, e := range entries {
		d.entries[i].Signature = e
		for c := range d.entries[i].cells {
			*c = g.Find(*c)
		}
	}
	d.index()
	d.divide()
	d.watchSources()
	g.lend(d.parentsOf, func(window, parent NodeID) {
		w, p := &g.nodes[window], &g.nodes[parent]
		w.Sites, w.Flags = w.Sites.Union(p.Sites), w.Flags|p.Flags&storage
		p.Flags |= w.Flags & (Read | Modified | Array)
	})
	closed, moved = g.compact(d.entries)
	return closed, d.entries, moved
}

// CloseGlobals is [Graph.Close] for the globals graph, all of which is shared.
func (g *Graph) CloseGlobals() (closed *Graph, moved []Cell) {
	g.Solve()
	for id := 1; id < len(g.nodes); id++ {
		g.nodes[id].state = shared
		for i := range g.nodes[id].Slots {
			if s := &g.nodes[id].Slots[i]; s.Role&Holds != 0 {
				g.Mark(s.Link.Node, Stored)
			}
		}
	}
	closed, _, moved = g.Close(nil)
	closed.anchors, closed.names = nil, nil
	return closed, moved
}

// flatten makes every link, anchor and call name a node that stands for itself.
func (g *Graph) flatten() {
	for {
		for id := range g.nodes {
			for i := range g.nodes[id].Slots {
				link := &g.nodes[id].Slots[i].Link
				*link = g.Find(*link)
			}
			g.parents[id] = g.Find(g.parents[id])
		}
		for i := range g.anchors {
			g.anchors[i].cell = g.Find(g.anchors[i].cell)
		}
		g.calls = Distinct(g, g.calls, func(c *Call) *Call { return c })
		if len(g.merges) == 0 {
			return
		}
		g.Solve() // an offset grew too large
	}
}

// Distinct drops each item whose call has the cells of an earlier one's.
func Distinct[T any](g *Graph, items []T, callOf func(*T) *Call) []T {
	if len(items) == 0 {
		return nil
	}
	first := make(map[uint64]int, len(items))
	kept := items[:0]
	for i := range items {
		c, hash := callOf(&items[i]), uint64(0)
		for cell := range c.cells {
			*cell = g.Find(*cell)
			cell.Offset = At(int64(cell.Offset)).reduce(g.nodes[cell.Node].Period).Lo
			hash = (hash + uint64(cell.Node)<<32 + uint64(cell.Offset)) * 0x9e3779b97f4a7c15
		}
		if j, ok := first[hash]; ok {
			if d := callOf(&kept[j]); d.Target == c.Target && slices.Equal(d.Params, c.Params) && slices.Equal(d.Results, c.Results) {
				continue
			}
		}
		first[hash], kept = len(kept), append(kept, items[i])
	}
	return kept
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
	weight := d.weigh(id, maxWeight, func(id NodeID) {
		if n := &d.nodes[id]; n.Escaped() && len(n.Slots) > 0 {
			escaped = append(escaped, id)
		}
	})
	if weight > lightWeight && len(escaped) > 0 {
		for _, id := range escaped {
			d.raise(id, shared)
		}
		weight = d.weigh(id, maxWeight, func(NodeID) {})
	}
	if weight > maxWeight {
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
			if len(s.calls) == maxCalls || !d.reachesLive(&c) {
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
		for j := 0; j < len(roots) && len(s.edges) <= maxEdges; j++ {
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
		if len(s.edges) > maxEdges {
			for _, id := range reached {
				d.raise(id, shared)
			}
			s.Merged, fits = true, false
		}
	}
	return fits
}

// settles reports whether a flow's target learns its last types in this graph and not in a caller's.
func (g *Graph) settles(f flow) bool {
	target := g.nodes[f.to.Node].state
	return target == dead || target == live && !g.single
}

// watchSources asks callers for the types of the live bytes that are copied into such targets.
func (d *divider) watchSources() {
	d.single = len(d.entries) == 1
	d.closed = true // nothing may merge any more
	for _, e := range d.edges {
		for _, start := range [...]NodeID{e.from.Node, e.to.Node} {
			if f, ok := e.flowFrom(start); ok && d.nodes[start].state == live && d.settles(f) {
				d.insert(start, &Slot{Span: f.source(), Role: watched, At: e.at})
			}
		}
	}
	d.closed = false
}

// lend calls give for each window and each of its ancestors.
func (g *Graph) lend(parentsOf func(NodeID, func(NodeID)), give func(window, ancestor NodeID)) {
	var lent []NodeID // by node: the last window that it was given to
	var queue []NodeID
	done := map[NodeID]bool{}
	for i := range g.edges {
		window := g.edges[i].to.Node
		if g.edges[i].kind == copying || done[window] {
			continue
		}
		if lent == nil {
			lent = make([]NodeID, len(g.nodes))
		}
		lent[window], queue = window, append(queue[:0], window)
		for j := 0; j < len(queue); j++ {
			parentsOf(queue[j], func(parent NodeID) {
				if lent[parent] != window {
					lent[parent] = window
					if give(window, parent); !done[parent] {
						queue = append(queue, parent)
					}
				}
			})
		}
		done[window] = true
	}
}
