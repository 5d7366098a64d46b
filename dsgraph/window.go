package dsgraph

import (
	"slices"
)

// Window returns a node that stands for size bytes of a parent (rule 5). If seal is set, no
// pointer to it leaves those bytes, not even in unseen code.
func (g *Graph) Window(parent Place, size int32, seal bool) Cell {
	w, kind := g.NewNode(), loose
	if g.Mark(w.Node, Partial); seal {
		kind = sealed
	}
	g.edges = append(g.edges, edge{flow: flow{parent, Place{Node: w.Node}, size, kind}, at: g.At})
	return w
}

// Parents yields, for a place in a window of a closed graph, where it lies in each parent.
func (g *Graph) Parents(p Place) func(yield func(Place) bool) {
	return func(yield func(Place) bool) {
		for _, e := range g.windowsOf(p.Node) {
			o, ok := p.Sub(e.to.Offsets).Repeat(g.nodes[p.Node].Period).Within(0, unbounded(e.size))
			if ok && !yield(Place{e.from.Node, e.from.Add(o)}) {
				return
			}
		}
	}
}

// windowsOf returns the edges that make a node of a closed graph a window.
func (g *Graph) windowsOf(id NodeID) []edge {
	search := func(id NodeID) int {
		i, _ := slices.BinarySearchFunc(g.edges, edge{flow: flow{to: Place{Node: id}, kind: loose}}, windowsFirst)
		return i
	}
	return g.edges[search(id):search(id+1)]
}

// windowsFirst orders the windows by their node, before all copies.
func windowsFirst(a, b edge) int {
	key := func(e edge) int {
		if e.kind == copying {
			return 1<<31 - 1
		}
		return int(e.to.Node)
	}
	return key(a) - key(b)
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
