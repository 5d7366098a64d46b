package solve

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// This file turns refs into places of the graph.
//
// An access through a ref with a variable index only makes a strided slot, and leaves its node
// exact. But a pointer that is stored or passed must be one cell, and then the index gives the node
// a period. For a pointer into a member array that would fold the whole struct, so it gets a window
// instead: a node that mirrors only the bytes of the array (rule 5 of dsgraph).

// node returns the node of a ref's root. While a graph is built, a root is at offset 0 of its node.
func (b *builder) node(r lower.Ref) dsgraph.NodeID { return b.fn.cells[r.Root].Node }

func (b *builder) place(r lower.Ref) dsgraph.Place {
	return dsgraph.Place{Node: b.node(r), Offsets: r.Offsets()}
}

// join unifies two cells, either of which may be null, and returns the result.
func join(g *dsgraph.Builder, c, d dsgraph.Cell) dsgraph.Cell {
	if c.Node == 0 {
		return d
	}
	g.Unify(c, d)
	return c
}

// cell returns one cell that stands for some refs, so that they can be stored or passed.
func (b *builder) cell(refs []lower.Ref) (c dsgraph.Cell) {
	for _, r := range refs {
		c = join(b.graph, c, b.cellOf(r))
	}
	return c
}

func (b *builder) cellOf(r lower.Ref) dsgraph.Cell {
	switch {
	case r.Root == lower.Computed:
		if b.computed.Node == 0 {
			b.computed = b.graph.NewNode()
			b.graph.Escape(b.computed.Node, CauseOf(lower.Forged, b.at))
		}
		return b.computed
	case b.fn.StaysInArray(r):
		return b.graph.Cell(b.window(r).Place(r.Inside()))
	default:
		b.reach(r, 0)
		return b.graph.Cell(b.place(r))
	}
}

// window returns the node that stands for the array of a ref.
func (b *builder) window(r lower.Ref) dsgraph.Cell {
	// The pointer to the end of an array is only compared, and so leads nowhere.
	if !r.Inner.Exact() || r.Sealed || r.Inner.Low() < 0 || r.Inner.Low() >= r.Length() {
		r.Inner = memory.Offsets{}
	}
	r.Between = false
	if w, ok := b.windows[r]; ok {
		return w
	}
	b.reach(lower.Ref{Root: r.Root, Base: r.Base}, r.LeastLength())
	array := dsgraph.Place{Node: b.node(r), Offsets: r.Base}
	var w dsgraph.Cell
	if r.Inner.Lo > 0 {
		w = b.graph.EnterWindow(array, r.Bound, r.Inner.Lo)
	} else {
		w = b.graph.Window(array, r.Bound, r.Sealed)
	}
	if b.windows == nil {
		b.windows = map[lower.Ref]dsgraph.Cell{}
	}
	b.windows[r] = w
	return w
}

// reach notes that size bytes at a ref are used, if its offset is a constant. Should its root turn
// out to point into a member array, this tells whether the pointer leaves that array.
func (b *builder) reach(r lower.Ref, size int32) {
	if size == memory.Far {
		size = 0 // a length that is not known says nothing
	}
	end := int64(r.Base.Lo) + int64(r.Inner.Lo) + int64(size)
	if r.Exact() && end > 0 {
		b.graph.Reach(b.node(r), end)
	}
}

// noteUse records that some bytes behind a ref are read or written.
func (b *builder) noteUse(r lower.Ref, bytes memory.Span, flags dsgraph.Flags) {
	if bytes.Exact() {
		b.reach(r, bytes.Lo+bytes.Size%memory.Far)
	}
	if !r.Exact() || bytes.Size == memory.Far {
		flags |= dsgraph.Array
	}
	b.graph.Mark(b.node(r), flags)
}

// locate moves a slot, whose offsets are from a ref, to where it lies behind the ref's root.
func locate(r lower.Ref, slot dsgraph.Slot) dsgraph.Slot {
	isOpenEnded := !r.Inner.Exact() || slot.End() >= memory.Infinity
	slot.Move(r.Inner)
	if r.Bounded() && isOpenEnded {
		slot.Confine(r.Bound)
	}
	slot.Move(r.Base)
	return slot
}

// escape hands the objects of some refs to unseen code. Of a part of a container it gets only that part.
func (b *builder) escape(refs []lower.Ref, cause dsgraph.Cause) {
	for _, r := range refs {
		switch {
		case r.Root == lower.Computed:
		case r.Sealed:
			b.graph.Escape(b.window(r).Node, cause)
		default:
			b.graph.Escape(b.node(r), cause)
		}
	}
}

// copy moves size bytes, which is memory.Far if their number is not known.
func (b *builder) copy(to, from []lower.Ref, size int32) {
	for _, t := range to {
		for _, f := range from {
			b.noteUse(t, memory.Span{Size: size}, dsgraph.Modified)
			b.noteUse(f, memory.Span{Size: size}, dsgraph.Read)
			target, room := b.copyRange(t, size)
			source, length := b.copyRange(f, size)
			b.graph.Copy(target, source, min(room, length))
		}
	}
}

// copyRange returns where a copy of size bytes at a ref may start, and how long it can be.
func (b *builder) copyRange(r lower.Ref, size int32) (dsgraph.Place, int32) {
	if !r.Bounded() {
		return b.place(r), size
	}
	isKnown := size != memory.Far
	least := int64(1)
	if isKnown {
		least = max(int64(size), 1)
	}
	starts, fits := r.Inner.Within(0, r.Length()-least)
	switch {
	case !r.Sealed && (!fits || r.Inner.Exact()):
		// A copy may start at a member array and go on through the members behind it.
		return b.place(r), size
	case isKnown && r.Inner.Exact():
		return b.place(r), size
	case fits && (isKnown || r.Bound == memory.Far):
		return dsgraph.Place{Node: b.node(r), Offsets: r.Base.Add(starts)}, size
	case fits && r.Inner.Exact():
		return b.place(r), r.Bound - r.Inner.Lo
	default:
		// Neither the start nor the length is known. Only a window can keep that inside the array.
		return b.window(r).Place(r.Inside()), size
	}
}
