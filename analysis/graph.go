package analysis

import (
	"gonum.org/v1/gonum/graph"

	"github.com/dsa-analysis/dsa/analysis/internal/digraph"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Flags are the properties of a node, as in classic DSA.
type Flags = dsgraph.Flags

// The flags.
const (
	OnStack    = dsgraph.OnStack    // it holds a stack object
	OnHeap     = dsgraph.OnHeap     // it holds a heap object
	InGlobal   = dsgraph.InGlobal   // it holds a global or a function
	Read       = dsgraph.Read       // it is read
	Modified   = dsgraph.Modified   // it is written
	Array      = dsgraph.Array      // it is indexed by a variable
	Folded     = dsgraph.Folded     // its offsets are not told apart
	Incomplete = dsgraph.Incomplete // a later phase, or code outside, may add to what is known of it
	External   = dsgraph.External   // unseen code may reach it
	Unknown    = dsgraph.Unknown    // it may be memory from no site of the module
	IntToPtr   = dsgraph.IntToPtr   // a pointer to it is made from an integer
	PtrToInt   = dsgraph.PtrToInt   // a pointer to it becomes an integer
)

// A Phase is a stage of the analysis.
type Phase uint8

// The phases.
const (
	Local    Phase = iota // one function alone
	BottomUp              // with the effects of its callees
	TopDown               // and with what all its callers pass it
)

// A Graph is a copy of the data-structure graph of one function.
type Graph struct {
	Nodes  []Node
	Values []Binding // the parameters, instructions and globals that point into it
	Return []Cell
}

// A Cell is a place in a [Graph].
type Cell struct {
	Node   int // indexes Graph.Nodes
	Offset int64
}

// A Binding says where a value may point. A value may have several.
type Binding struct {
	Value ir.Value
	Cell
}

// A Node is a set of objects that the analysis does not tell apart.
type Node struct {
	Flags   Flags
	Size    int64 // the end of its last bounded field
	Period  int64 // 0, or the modulus of its offsets
	Objects *Objects
	Fields  []Field
	Links   []Link
	Status
	FoldedAt ir.ID // the instruction that gave it its period, or NoID
}

// A Link says that the pointer at an offset of a node may point to a cell.
type Link struct {
	Offset int64
	To     Cell
}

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
				byTarget[link.To.Node] = e
				edges = append(edges, e)
			}
			e.Links = append(e.Links, link)
		}
	}
	return digraph.New(nodes, edges)
}
