package draw

import (
	"gonum.org/v1/gonum/graph"
)

// A Cut chooses the part of a graph that lies within Depth edges of the Centre, following them
// forwards or backwards. Without a centre it is the whole graph.
type Cut struct {
	Centre []int64
	Depth  int
}

// keeps returns the test for the nodes of g that are in the cut.
func (c Cut) keeps(g graph.Directed) func(id int64) bool {
	if len(c.Centre) == 0 {
		return func(int64) bool { return true }
	}
	below, above := c.reach(g.From), c.reach(g.To)
	return func(id int64) bool { return below[id] || above[id] }
}

func (c Cut) reach(neighbours func(int64) graph.Nodes) map[int64]bool {
	reached := map[int64]bool{}
	for frontier, depth := c.Centre, 0; len(frontier) > 0 && depth <= c.Depth; depth++ {
		var next []int64
		for _, id := range frontier {
			if reached[id] {
				continue
			}
			reached[id] = true
			for nodes := neighbours(id); nodes.Next(); {
				next = append(next, nodes.Node().ID())
			}
		}
		frontier = next
	}
	return reached
}
