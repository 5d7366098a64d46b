package analysis

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

// A GraphNode is a node of [Graph.Directed]: an index into [Graph.Nodes].
type GraphNode int

// ID returns the index.
func (n GraphNode) ID() int64 { return int64(n) }

// A LinkEdge is an edge of [Graph.Directed].
type LinkEdge struct {
	Source, Target GraphNode
	Links          []Link // those of Source that lead to Target
}

// From returns the node that holds the pointers.
func (e *LinkEdge) From() graph.Node { return e.Source }

// To returns the node that they point to.
func (e *LinkEdge) To() graph.Node { return e.Target }

// ReversedEdge returns a copy of e with its ends swapped.
func (e *LinkEdge) ReversedEdge() graph.Edge { return &LinkEdge{e.Target, e.Source, e.Links} }

// Directed returns g for gonum's algorithms. Its nodes are [GraphNode] and its edges [*LinkEdge].
// A recursive data structure is a cycle, often of one node.
func (g *Graph) Directed() graph.Directed {
	var (
		nodes []graph.Node
		edges []graph.Edge
	)
	for i := range g.Nodes {
		source := GraphNode(i)
		nodes = append(nodes, source)
		byTarget := map[int]*LinkEdge{}
		for _, link := range g.Nodes[i].Links {
			e := byTarget[link.To.Node]
			if e == nil {
				e = &LinkEdge{Source: source, Target: GraphNode(link.To.Node)}
				byTarget[link.To.Node], edges = e, append(edges, e)
			}
			e.Links = append(e.Links, link)
		}
	}
	return newGonumGraph(nodes, edges)
}

// A gonumGraph is an immutable [graph.Directed]. Unlike gonum's simple graphs it allows loops, and
// it lists nodes in the order of their IDs, so that algorithms give the same result in every run.
type gonumGraph struct {
	nodes    []graph.Node
	vertices map[int64]*gonumVertex
}

type gonumVertex struct {
	node                     graph.Node
	successors, predecessors []graph.Node
	edges                    []graph.Edge // to each successor
}

// newGonumGraph takes nodes in the order of their IDs, and at most one edge for each pair of them.
func newGonumGraph(nodes []graph.Node, edges []graph.Edge) *gonumGraph {
	g := &gonumGraph{nodes: nodes, vertices: make(map[int64]*gonumVertex, len(nodes))}
	for _, n := range nodes {
		g.vertices[n.ID()] = &gonumVertex{node: n}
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
			from.successors, to.predecessors = append(from.successors, to.node), append(to.predecessors, n)
		}
	}
	return g
}

// vertex returns an empty vertex for an ID that is not in the graph.
func (g *gonumGraph) vertex(id int64) *gonumVertex {
	if v := g.vertices[id]; v != nil {
		return v
	}
	return new(gonumVertex)
}

func (g *gonumGraph) Node(id int64) graph.Node { return g.vertex(id).node }

func (g *gonumGraph) Nodes() graph.Nodes { return gonumNodes(g.nodes) }

func (g *gonumGraph) From(id int64) graph.Nodes { return gonumNodes(g.vertex(id).successors) }

func (g *gonumGraph) To(id int64) graph.Nodes { return gonumNodes(g.vertex(id).predecessors) }

func (g *gonumGraph) Edge(from, to int64) graph.Edge {
	v := g.vertex(from)
	i, ok := slices.BinarySearchFunc(v.successors, to, func(n graph.Node, id int64) int { return cmp.Compare(n.ID(), id) })
	if !ok {
		return nil
	}
	return v.edges[i]
}

func (g *gonumGraph) HasEdgeFromTo(from, to int64) bool { return g.Edge(from, to) != nil }

func (g *gonumGraph) HasEdgeBetween(x, y int64) bool {
	return g.HasEdgeFromTo(x, y) || g.HasEdgeFromTo(y, x)
}

// gonumNodes iterates over a copy, because gonum's algorithms sort what they are given.
func gonumNodes(nodes []graph.Node) graph.Nodes { return iterator.NewOrderedNodes(slices.Clone(nodes)) }
