package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// A Graph is a settled graph: what holds for some functions in all their calling contexts.
// It does not change, and may be used from many goroutines.
type Graph struct {
	core

	// From when it is closed.
	singleEntry bool        // it has one summary, so each caller clones all edges of its live nodes
	calls       []Call      // the deferred calls that no summary carries
	names       []namedCell // of its shared nodes
	bestName    []int32     // by node: one more than an index into names, or 0

	// From when it is published. The home of a shared node is where it lies in the globals graph.
	published bool
	homes     []Cell // by node; nil if none is shared
	globals   *Graph // once that is closed

	// From when it is settled.
	contexts []Context // by node

	// Only for the globals graph.
	isGlobals bool
	anchors   []Cell
}

func (g *Graph) isSettled() bool { return g.contexts != nil }

// Len returns one more than the greatest id of a node.
func (g *Graph) Len() int { return len(g.nodes) }

// Node returns what the graph's own functions and their callees do with a node. Use [Graph.Home] first.
func (g *Graph) Node(id NodeID) *Node { return &g.nodes[id] }

// Context returns what holds for a node in all calling contexts. Use [Graph.Home] first.
func (g *Graph) Context(id NodeID) *Context { return &g.contexts[id] }

// Home returns where the facts of a place are: in the globals graph if its node is shared and was
// published, and otherwise in g.
func (g *Graph) Home(p Place) (*Graph, Place) {
	if !g.hasMoved(p.Node) {
		return g, p
	}
	return g.globals, g.homes[p.Node].Place(p.Offsets)
}

// hasMoved reports whether the facts of a node are in the globals graph now.
func (g *Graph) hasMoved(id NodeID) bool { return g.homes != nil && !g.homes[id].isNull() }

// Live reports whether callers have a clone of a node.
func (g *Graph) Live(id NodeID) bool { return g.nodes[id].state == live }

// Shared reports whether a node belongs to the globals graph.
func (g *Graph) Shared(id NodeID) bool { return g.nodes[id].state == shared }

// Retained reports whether a node can be reached from the formals or the results of an entry.
func (g *Graph) Retained(id NodeID) bool { return g.nodes[id].retained }

// Conflicts returns those that arose in g, and not in a graph whose summary it applied.
func (g *Graph) Conflicts() []Found { return g.found }

// HasConflict reports whether a conflict in the slots of a node satisfies a test. That leaves out
// those which the node has only in some calling context.
func (g *Graph) HasConflict(id NodeID, test func(*Conflict) bool) bool {
	for i := range g.nodes[id].Slots {
		if c := g.conflictOf(&g.nodes[id].Slots[i]); c != nil && test(c) {
			return true
		}
	}
	return false
}

// Status returns the strongest conflict and a cause that affect some bytes of a node, in any calling
// context. The bytes are safe if there is neither. Use [Graph.Home] first.
func (g *Graph) Status(id NodeID, s memory.Span) (conflict *Conflict, cause Cause) {
	c := &g.contexts[id]
	cause = c.Cause
	for i := range c.faults {
		f := &c.faults[i]
		if !f.Overlaps(s, g.nodes[id].Period) {
			continue
		}
		if f.conflict == nil {
			if cause.Kind == NoCause {
				cause = f.cause
			}
		} else if conflict == nil || f.conflict.Via.Stronger(conflict.Via) {
			conflict = f.conflict
		}
	}
	return conflict, cause
}
