// Package digraph has plain directed graphs: the form in which package analysis hands them to gonum's
// algorithms, and the search for their cycles.
package digraph

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

// A Graph is an immutable [graph.Directed]. Unlike gonum's simple graphs it allows loops, and
// it lists nodes in the order of their IDs, so that algorithms give the same result in every run.
type Graph struct {
	nodes    []graph.Node
	vertices map[int64]*vertex
}

type vertex struct {
	node                     graph.Node
	successors, predecessors []graph.Node
	edges                    []graph.Edge // to each successor
}

// New takes nodes in the order of their IDs, and at most one edge for each pair of them.
func New(nodes []graph.Node, edges []graph.Edge) *Graph {
	g := &Graph{nodes: nodes, vertices: make(map[int64]*vertex, len(nodes))}
	for _, n := range nodes {
		g.vertices[n.ID()] = &vertex{node: n}
	}
	for _, e := range edges {
		from := g.vertices[e.From().ID()]
		from.edges = append(from.edges, e)
	}
	for _, n := range nodes {
		from := g.vertices[n.ID()]
		slices.SortFunc(from.edges, func(a, b graph.Edge) int { return cmp.Compare(a.To().ID(), b.To().ID()) })
		for _, e := range from.edges {
			to := g.vertices[e.To().ID()]
			from.successors = append(from.successors, to.node)
			to.predecessors = append(to.predecessors, n)
		}
	}
	return g
}

// vertexOf returns an empty vertex for an ID that is not in the graph.
func (g *Graph) vertexOf(id int64) *vertex {
	if v := g.vertices[id]; v != nil {
		return v
	}
	return new(vertex)
}

// Node returns the node with an ID, or nil.
func (g *Graph) Node(id int64) graph.Node { return g.vertexOf(id).node }

// Nodes returns all nodes.
func (g *Graph) Nodes() graph.Nodes { return iterate(g.nodes) }

// From returns the successors of a node.
func (g *Graph) From(id int64) graph.Nodes { return iterate(g.vertexOf(id).successors) }

// To returns the predecessors of a node.
func (g *Graph) To(id int64) graph.Nodes { return iterate(g.vertexOf(id).predecessors) }

// Edge returns the edge from one node to another, or nil.
func (g *Graph) Edge(from, to int64) graph.Edge {
	v := g.vertexOf(from)
	i, ok := slices.BinarySearchFunc(v.successors, to, func(n graph.Node, id int64) int { return cmp.Compare(n.ID(), id) })
	if !ok {
		return nil
	}
	return v.edges[i]
}

// HasEdgeFromTo reports whether an edge leads from one node to another.
func (g *Graph) HasEdgeFromTo(from, to int64) bool { return g.Edge(from, to) != nil }

// HasEdgeBetween reports whether an edge joins two nodes, in either direction.
func (g *Graph) HasEdgeBetween(x, y int64) bool {
	return g.HasEdgeFromTo(x, y) || g.HasEdgeFromTo(y, x)
}

// iterate iterates over a copy, because gonum's algorithms sort what they are given.
func iterate(nodes []graph.Node) graph.Nodes { return iterator.NewOrderedNodes(slices.Clone(nodes)) }
