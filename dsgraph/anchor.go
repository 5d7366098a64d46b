package dsgraph

import "slices"

// An Anchor names a node that all graphs share, such as that of a global. The client numbers its
// anchors from 0, with few gaps.
type Anchor int32

// A sharedName is how the graphs of callers refer to a shared node. A node can be shared without an
// anchor in it, as when a global points to it. It is then named by the graph that first shared it.
type sharedName struct {
	owner *Graph // nil for an anchor
	index int32  // the anchor, or the NodeID in the owner
}

func (n sharedName) isAnchor() bool { return n.owner == nil }

// A namedCell says where a name lies in one graph.
type namedCell struct {
	name sharedName
	cell Cell
}

// An anchorTable has the names that a builder knows.
type anchorTable struct {
	all      []namedCell // in the order of their first use
	byAnchor []Cell
	byOwner  map[sharedName]Cell

	isGlobals bool // the builder is that of the globals graph
}

func (t *anchorTable) lookup(name sharedName) Cell {
	switch {
	case !name.isAnchor():
		return t.byOwner[name]
	case int(name.index) < len(t.byAnchor):
		return t.byAnchor[name.index]
	default:
		return Cell{}
	}
}

func (t *anchorTable) add(name sharedName, c Cell) {
	push(&t.all, namedCell{name, c})
	if !name.isAnchor() {
		if t.byOwner == nil {
			t.byOwner = map[sharedName]Cell{}
		}
		t.byOwner[name] = c
		return
	}
	if missing := int(name.index) + 1 - len(t.byAnchor); missing > 0 {
		t.byAnchor = slices.Grow(t.byAnchor, max(missing, len(t.byAnchor)))
		t.byAnchor = t.byAnchor[:cap(t.byAnchor)]
	}
	t.byAnchor[name.index] = c
}

// reset empties the table, in time that depends on the last graph and not on the largest.
func (t *anchorTable) reset() {
	for _, named := range t.all {
		if named.name.isAnchor() {
			t.byAnchor[named.name.index] = Cell{}
		} else {
			delete(t.byOwner, named.name)
		}
	}
	t.all = t.all[:0]
}

// Anchor returns the cell of an anchor, and whether it is new to the graph.
func (b *Builder) Anchor(a Anchor) (c Cell, isNew bool) {
	return b.cellNamed(sharedName{index: int32(a)})
}

func (b *Builder) cellNamed(name sharedName) (c Cell, isNew bool) {
	if b.anchors.isGlobals && !name.isAnchor() {
		if !name.owner.published {
			panic("dsgraph: the globals graph refers to a graph that was not published")
		}
		return name.owner.homes[name.index], false
	}
	c = b.anchors.lookup(name)
	if !c.isNull() {
		return c, false
	}
	c = b.NewNode()
	b.anchors.add(name, c)
	return c, true
}

// keepNames gives a closed graph the names of its builder, and picks the one by which callers know each
// shared node. An anchor is best, because more graphs know it.
func (g *Graph) keepNames(names []namedCell, renumbered Renumbering) {
	if len(names) == 0 {
		return
	}
	g.names = slices.Clone(names)
	g.bestName = make([]int32, len(g.nodes))
	for i := range g.names {
		named := &g.names[i]
		named.cell = renumbered.Of(named.cell)
		best := &g.bestName[named.cell.Node]
		if *best == 0 || named.name.isAnchor() && !g.names[*best-1].name.isAnchor() {
			*best = int32(i + 1)
		}
	}
}

// nameOf returns the name by which callers know a shared node, and where in the node that lies.
func (g *Graph) nameOf(id NodeID) namedCell {
	if g.bestName != nil && g.bestName[id] != 0 {
		return g.names[g.bestName[id]-1]
	}
	return namedCell{sharedName{g, int32(id)}, Cell{Node: id}}
}
