package dsgraph

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

const (
	// storageFlags say where an object lives, which a window takes from its parent.
	storageFlags = OnStack | OnHeap | InGlobal | Unknown
	// useFlags say what is done with some bytes, which a parent takes from its windows.
	useFlags = Read | Modified | Array | Handed
)

// Window returns a node that stands for size bytes of a parent (rule 5). For
//
//	struct queue { long n; void *items[4]; } q;
//	use(&q.items[i]);
//
// the argument is a cell in a window of 32 bytes at offset 8. The window gets the period 8, and q.n
// stays apart from the items.
//
// If seal is set, no pointer to the window leaves those bytes, not even in unseen code.
func (b *Builder) Window(parent Place, size int32, seal bool) Cell {
	window := b.NewNode()
	b.Mark(window.Node, Partial)
	e := edge{transfer: transfer{parent, Place{Node: window.Node}, size}, kind: looseWindow, at: b.at}
	if seal {
		e.kind = sealedWindow
	}
	b.edges = append(b.edges, e)
	return window
}

// EnterWindow is like [Builder.Window] without a seal, for a pointer that starts some bytes into the
// array. From there, a shorter way leads out of it.
func (b *Builder) EnterWindow(parent Place, size, entry int32) Cell {
	window := b.Window(parent, size, false)
	b.edges[len(b.edges)-1].entry = entry
	return window
}

// shareEscape applies rule 3 to a window and its parent.
func (b *Builder) shareEscape(e *edge) {
	parent, window := &b.nodes[e.from.Node], &b.nodes[e.to.Node]
	switch {
	case parent.Escaped():
		b.queueEscape(e.to.Node, parent.Cause)
	case window.Escaped() && e.kind == looseWindow:
		b.queueEscape(e.from.Node, window.Cause)
	case window.Escaped():
		parent.Flags |= Handed
	}
}

// A closed graph keeps its windows first, in the order of their nodes, and then its copies.
func (e *edge) sortKey() NodeID {
	if e.isWindow() {
		return e.to.Node
	}
	return copiesKey
}

const copiesKey NodeID = math.MaxInt32

func sortEdges(edges []edge) {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.sortKey(), b.sortKey()) })
}

// edgesBefore returns how many edges of a closed graph have a smaller key.
func (g *Graph) edgesBefore(key NodeID) int {
	return sort.Search(len(g.edges), func(i int) bool { return g.edges[i].sortKey() >= key })
}

// windows returns the edges of a closed graph that are windows.
func (g *Graph) windows() []edge { return g.edges[:g.edgesBefore(copiesKey)] }

// windowEdges returns the edges from the parents of a node. It has several if windows were unified.
func (g *Graph) windowEdges(id NodeID) []edge {
	if g.nodes[id].Flags&Partial == 0 && !g.Shared(id) {
		return nil // saves the search; of a shared node, only the globals graph has all flags
	}
	return g.edges[g.edgesBefore(id):g.edgesBefore(id+1)]
}

// Parents yields, for a place in a window, where it lies in each parent.
func (g *Graph) Parents(p Place) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for _, e := range g.windowEdges(p.Node) {
			fromStart := p.Sub(e.to.Offsets).Repeat(g.nodes[p.Node].Period)
			inside, ok := fromStart.Within(0, memory.OrInfinity(e.size))
			if ok && !yield(Place{e.from.Node, e.from.Add(inside)}) {
				return
			}
		}
	}
}

// inheritFromAncestors has each window of a closed graph inherit from its parents, after those have
// inherited from theirs.
//
// Unified windows can be each other's ancestors. All windows in such a cycle end up with the same facts,
// which one search finds in linear time (the algorithm "Digraph" of DeRemer and Pennello, 1982).
func (g *Graph) inheritFromAncestors(inherit func(window, from NodeID)) {
	windows := g.windows()
	if len(windows) == 0 {
		return
	}
	const unvisited, finished = 0, math.MaxInt32
	var stack []NodeID
	lowest := make([]int32, len(g.nodes)) // of a node on the stack: the least depth there that it leads to

	var visit func(id NodeID)
	visit = func(id NodeID) {
		stack = append(stack, id)
		depth := int32(len(stack))
		lowest[id] = depth
		for _, e := range g.windowEdges(id) {
			parent := e.from.Node
			if lowest[parent] == unvisited {
				visit(parent)
			}
			lowest[id] = min(lowest[id], lowest[parent])
			inherit(id, parent)
		}
		if lowest[id] < depth {
			return // it is in a cycle with a node further down, which will finish it
		}
		for member := pop(&stack); member != id; member = pop(&stack) {
			inherit(member, id)
			lowest[member] = finished
		}
		lowest[id] = finished
	}
	for i := range windows {
		if id := windows[i].to.Node; lowest[id] == unvisited {
			visit(id)
		}
	}
}

// describeWindows gives each window of a closed graph the sites of its ancestors, and gives those the
// uses of the window.
func (g *Graph) describeWindows() {
	g.inheritFromAncestors(func(window, ancestor NodeID) {
		w, a := &g.nodes[window], &g.nodes[ancestor]
		w.Sites = w.Sites.Union(a.Sites)
		w.Flags |= a.Flags & storageFlags
	})
	for _, e := range g.windows() {
		g.markUse(e.from.Node, g.nodes[e.to.Node].Flags&useFlags)
	}
}

// markUse sets flags on a node and its ancestors.
func (g *Graph) markUse(id NodeID, flags Flags) {
	n := &g.nodes[id]
	if flags&^n.Flags == 0 {
		return
	}
	n.Flags |= flags
	for _, e := range g.windowEdges(id) {
		g.markUse(e.from.Node, flags)
	}
}
