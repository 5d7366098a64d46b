package draw

import (
	"gonum.org/v1/gonum/graph"

	"github.com/dsa-analysis/dsa/analysis"
)

// A Cut chooses the part of a graph that lies within Depth edges of the Centre, following them
// forwards or backwards. Without a centre it is the whole graph.
type Cut struct {
	Centre []int64
	Depth  int
}

// A step appends the neighbours of a node in one direction. It may leave out those that it gave before.
type step func(neighbours []int64, id int64) []int64

func everything(int64) bool { return true }

// ofStructure returns the test for the nodes of a function's graph that are in the cut.
func (c Cut) ofStructure(g *analysis.Graph) func(id int64) bool {
	if len(c.Centre) == 0 {
		return everything
	}
	directed := g.Directed()
	return c.within(gonumStep(directed.From), gonumStep(directed.To))
}

func gonumStep(next func(int64) graph.Nodes) step {
	return func(neighbours []int64, id int64) []int64 {
		for _, n := range graph.NodesOf(next(id)) {
			neighbours = append(neighbours, n.ID())
		}
		return neighbours
	}
}

// within returns the test for the nodes that are in the cut.
func (c Cut) within(forwards, backwards step) func(id int64) bool {
	below, above := c.reach(forwards), c.reach(backwards)
	return func(id int64) bool { return below[id] || above[id] }
}

func (c Cut) reach(neighbours step) map[int64]bool {
	reached := map[int64]bool{}
	frontier := c.Centre
	for depth := 0; depth <= c.Depth && len(frontier) > 0; depth++ {
		var next []int64
		for _, id := range frontier {
			if !reached[id] {
				reached[id] = true
				next = neighbours(next, id)
			}
		}
		frontier = next
	}
	return reached
}
