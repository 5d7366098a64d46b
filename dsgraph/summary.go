package dsgraph

import "slices"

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
			cell.Offset = At(int64(cell.Offset)).Modulo(g.nodes[cell.Node].Period).Lo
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

// settles reports whether a flow's target learns its last types in this graph and not in a caller's.
func (g *Graph) settles(f flow) bool {
	target := g.nodes[f.to.Node].state
	return target == dead || target == live && !g.single
}
