package dsgraph

import "slices"

// A NodeID names a node of one graph. The zero NodeID is no node.
type NodeID int32

// A Cell is an offset in a node. The zero Cell is where a null pointer points.
type Cell struct {
	Node   NodeID
	Offset int32
}

// A Place is some offsets in a node.
type Place struct {
	Node NodeID
	Offsets
}

// Place returns c plus some offsets.
func (c Cell) Place(o Offsets) Place { return Place{c.Node, o.Shift(c.Offset)} }

// Flags are the properties of a node.
type Flags uint16

// The flags of classic DSA, and four more.
const (
	OnStack    Flags = 1 << iota // it holds a stack object
	OnHeap                       // it holds a heap object
	InGlobal                     // it holds a global or a function
	Read                         // it is read
	Modified                     // it is written
	Array                        // it is indexed by a variable
	Folded                       // its offsets are not told apart
	Incomplete                   // a later phase, or code outside, may add to what is known of it
	External                     // unseen code may reach it
	Unknown                      // it may be memory from no site of the module
	IntToPtr                     // a pointer to it is made from an integer
	PtrToInt                     // a pointer to it becomes an integer
	Mixed                        // it holds values of any type by design, which is no conflict
	Handed                       // a sealed window into it escapes
	Partial                      // it is a window
	Stored                       // a node of the globals graph links to it

	storage = OnStack | OnHeap | InGlobal | Unknown
)

// Via says what brought the two uses of a conflict together, the strongest evidence first.
type Via uint8

// The kinds of evidence.
const (
	ViaPointer Via = iota // both go through one pointer
	ViaCall               // the pointer is passed to or returned from a function
	ViaCopy               // the bytes are copied
	ViaMerge              // two pointers are stored in one place
	ViaFold               // offsets in the object became uncertain
)

// A Node is a set of objects that a graph does not tell apart. Callers must not change it.
type Node struct {
	Slots    []Slot // the wide ones by offset, and then the fields by offset
	Sites    *Sites
	Cause    Cause
	Period   int32
	Start    int32 // every object has the bytes from Start up to end, as far as sizes are known
	MergedAt Origin
	FoldedAt Origin
	Flags    Flags

	state    state
	retained bool  // the formals reach it
	shuffled bool  // a copy moves bytes within it, between offsets that it does not tell apart
	watch    bool  // a slot is watched
	wide     int32 // how many slots are not fields
	end      int32
	reach    reach
	stamp    uint32 // the graph's clock when it last changed
}

var emptyNode = Node{Start: -Far, end: Far, reach: noReach, MergedAt: NoOrigin, FoldedAt: NoOrigin}

// Escaped reports whether unseen code or a forged address may reach the node.
func (n *Node) Escaped() bool { return n.Cause.Kind != NoCause }

// A Graph is built by one goroutine, and then closed. Its zero value is not ready: use [New].
type Graph struct {
	At Origin // what is being added, for the record

	limits    *Limits
	nodes     []Node
	parents   []Cell // where offset 0 of each node went; the zero Cell while it stands for itself
	edges     []edge
	anchors   []anchored
	calls     []Call
	conflicts []Found

	// While it is built.
	via      Via
	clock    uint32
	merges   [][2]Cell
	escaping []NodeID
	anchorAt map[Anchor]Cell
	arena    []Slot
	scratch  []Slot
	images   []Cell
	table    []int32

	// Once it is closed.
	closed   bool
	single   bool    // it has one entry, so each caller clones all edges of its live nodes
	names    []int32 // of each node: one more than the index of an anchor in it, or 0
	homes    []Cell  // of the shared nodes in globals
	globals  *Graph
	contexts []Context
}

// New returns an empty graph.
func New() *Graph { return NewWithLimits(DefaultLimits()) }

// NewWithLimits returns an empty graph with other limits than the default ones.
func NewWithLimits(limits Limits) *Graph {
	g := &Graph{limits: &limits, anchorAt: map[Anchor]Cell{}}
	g.Reset()
	return g
}

// Reset empties g, and keeps its memory for the next use.
func (g *Graph) Reset() {
	g.nodes, g.parents = append(g.nodes[:0], emptyNode), append(g.parents[:0], Cell{})
	for _, a := range g.anchors {
		delete(g.anchorAt, a.Anchor)
	}
	g.edges, g.anchors, g.calls, g.conflicts, g.arena = g.edges[:0], g.anchors[:0], nil, nil, g.arena[:0]
	g.At, g.via, g.clock = NoOrigin, ViaPointer, 1
}

// NewNode adds a node of which nothing is known.
func (g *Graph) NewNode() Cell {
	if len(g.nodes) == cap(g.nodes) {
		g.nodes = slices.Grow(g.nodes, len(g.nodes)) // append alone grows a large slice in small steps
	}
	g.nodes, g.parents = append(g.nodes, emptyNode), append(g.parents, Cell{})
	return Cell{Node: NodeID(len(g.nodes) - 1)}
}

// Len returns a bound on the ids of the nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Node returns a node that stands for itself: any of a closed graph, or one from [Graph.Find].
func (g *Graph) Node(id NodeID) *Node { return &g.nodes[id] }

// Find returns c as a cell of the node that its node was merged into.
func (g *Graph) Find(c Cell) Cell {
	for {
		parent := g.parents[c.Node]
		if parent.Node == 0 {
			return c
		}
		if next := g.parents[parent.Node]; next.Node != 0 {
			parent = g.Offset(next, parent.Offset)
			g.parents[c.Node] = parent
		}
		c = g.Offset(parent, c.Offset)
	}
}

func (g *Graph) findPlace(p Place) Place { return g.Find(Cell{Node: p.Node}).Place(p.Offsets) }

// Offset returns c + n. An offset too large to count folds the node.
func (g *Graph) Offset(c Cell, n int32) Cell {
	sum := int64(c.Offset) + int64(n)
	if sum <= -Far/2 || sum >= Far/2 {
		g.merges = append(g.merges, [2]Cell{{Node: c.Node}, {c.Node, 1}})
		sum = 0
	}
	return Cell{c.Node, int32(sum)}
}

// Cell returns one cell that stands for all of p, which gives its node a period if p is not exact.
func (g *Graph) Cell(p Place) Cell {
	if p.Exact() {
		return g.Offset(Cell{Node: p.Node}, p.Lo)
	}
	c := Cell{p.Node, int32(mod(int64(p.Lo), int64(p.Stride)))}
	g.Unify(c, Cell{c.Node, c.Offset + p.Stride})
	return c
}

// Mark sets flags on a node.
func (g *Graph) Mark(id NodeID, flags Flags) { g.nodes[g.Find(Cell{Node: id}).Node].Flags |= flags }

// Reach records that a constant offset leads from a pointer to a node up to n bytes on, or back by
// any distance if n < 0. If that leaves a window, the window is unified with its parent.
func (g *Graph) Reach(id NodeID, n int64) {
	c := g.Find(Cell{Node: id})
	own := noReach
	if n < 0 {
		own.furthest, own.lo = Far, -Far
	} else {
		own.furthest, own.end = Size(n), Size(n)
	}
	g.nodes[c.Node].reach.include(own, c.Offset)
}

// ReachBack records that a constant offset leads n bytes back from a pointer to a node.
func (g *Graph) ReachBack(id NodeID, n int64) {
	c := g.Find(Cell{Node: id})
	g.nodes[c.Node].reach.include(reach{furthest: Far, lo: -Size(n), end: -Far}, c.Offset)
}

// Allocate records that objects of some sites start at c. A size below 0 is not known.
func (g *Graph) Allocate(c Cell, sites *Sites, size int64, flags Flags) {
	c = g.Find(c)
	n := &g.nodes[c.Node]
	n.Sites, n.Flags = sites.Union(n.Sites), n.Flags|flags
	if size >= 0 {
		n.Start, n.end = max(n.Start, c.Offset), min(n.end, Size(int64(c.Offset)+min(size, Far)))
	}
}
