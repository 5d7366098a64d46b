package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// outside returns a node that unseen code may touch.
func (b *builder) outside(kind CauseKind) dsgraph.Cell {
	c := b.g.NewNode()
	b.g.Escape(c.Node, cause(kind, b.at))
	return c
}

// escape hands the objects of some refs to unseen code.
func (b *builder) escape(refs []ref, why dsgraph.Cause) {
	for _, r := range refs {
		if r.sealed {
			r.node = b.window(r).Node
		}
		if r.node != computed {
			b.g.Escape(r.node, why)
		}
	}
}

// join unifies two cells, either of which may be null.
func (b *builder) join(c, d dsgraph.Cell) dsgraph.Cell {
	if c.Node == 0 {
		return d
	}
	b.g.Unify(c, d)
	return c
}

// passed returns one cell for all lanes of a value.
func (b *builder) passed(v ir.Value) dsgraph.Cell {
	if b.shapes.of(v.Type).lanes == 1 {
		return b.cell(b.refs(v, 0))
	}
	return b.cell(b.appendAll(nil, v))
}

// cell returns one cell that stands for some refs, so that they can be stored or passed.
func (b *builder) cell(refs []ref) (c dsgraph.Cell) {
	for _, r := range refs {
		// An optimiser writes any constant offset that lies in an array as an element of it.
		switch {
		case r.node == computed:
			if b.unknown.Node == 0 {
				b.unknown = b.outside(Forged)
			}
			c = b.join(c, b.unknown)
		case r.size != 0 && (r.sealed || !r.inner.Exact() || r.inner.Lo == 0 || r.inner.Lo == r.size || b.body != nil && b.body.OptNone):
			c = b.join(c, b.g.Cell(b.window(r).Place(r.inside())))
		default:
			b.reach(r, 0)
			c = b.join(c, b.g.Cell(r.place()))
		}
	}
	return c
}

// window returns the node that stands for the array of r.
func (b *builder) window(r ref) dsgraph.Cell {
	r.inner = dsgraph.Offsets{}
	w, ok := b.windows[r]
	if !ok {
		b.reach(r, int64(r.size%dsgraph.Far))
		w = b.g.Window(dsgraph.Place{Node: r.node, Offsets: r.base}, r.size, r.sealed)
		b.windows[r] = w
	}
	return w
}

// reach notes that size bytes at r are used, if that is a constant offset.
func (b *builder) reach(r ref, size int64) {
	if end := int64(r.base.Lo) + int64(r.inner.Lo) + size; r.exact() && end > 0 {
		b.g.Reach(r.node, end)
	}
}

// add puts a slot at each of some refs, and returns the link that they then share.
func (b *builder) add(refs []ref, s dsgraph.Slot, flags Flags) dsgraph.Cell {
	touches := s.Role & dsgraph.Touches
	for _, r := range refs {
		if r.node == computed {
			r = refTo(b.outside(Forged))
		}
		if s.Role &^= touches; r.exact() && s.Exact() {
			s.Role |= touches
			b.reach(r, int64(s.Lo)+int64(s.Size%dsgraph.Far))
		}
		if s.Role&(dsgraph.Holds|dsgraph.Wants) != 0 {
			s.Link = b.g.Add(r.node, r.locate(s))
		} else if s.Role != 0 || s.Type != dsgraph.Untyped {
			b.g.Add(r.node, r.locate(s))
		}
		if !r.exact() || s.Size == dsgraph.Far {
			b.g.Mark(r.node, flags|Array)
		} else {
			b.g.Mark(r.node, flags)
		}
	}
	return s.Link
}

// bytes returns a slot of n bytes without a type, or of any number if n < 0.
func (b *builder) bytes(n int64, role dsgraph.Role) dsgraph.Slot {
	if n < 0 {
		n = dsgraph.Far
	}
	return dsgraph.Slot{Span: dsgraph.Span{Size: dsgraph.Size(n)}, At: b.g.At, Role: role}
}

// pointer returns the slot of one pointer.
func (b *builder) pointer(role dsgraph.Role, link dsgraph.Cell) dsgraph.Slot {
	s := b.bytes(b.m.Layout.PointerSize, role)
	s.Type, s.Width, s.Link = dsgraph.Pointer, s.Size, link
	return s
}

// copy moves n bytes, or any number if n < 0.
func (b *builder) copy(to, from []ref, n int64) {
	for _, t := range to {
		for _, f := range from {
			target, room := b.extent(t, n, Modified)
			source, length := b.extent(f, n, Read)
			b.g.Copy(target, source, min(room, length))
		}
	}
}

// extent returns where n bytes at r start, and how many of them there can be.
func (b *builder) extent(r ref, n int64, flags Flags) (dsgraph.Place, int32) {
	if r.node == computed {
		r = refTo(b.outside(Forged))
	}
	b.add([]ref{r}, b.bytes(n, 0), flags)
	size := b.bytes(n, 0).Size
	switch starts, fits := r.inner.Within(0, r.length()-max(n, 1)); {
	case r.size == 0 || !r.sealed && !fits || (n >= 0 || !r.sealed) && r.inner.Exact():
	case fits && (n >= 0 || r.size == dsgraph.Far):
		return dsgraph.Place{Node: r.node, Offsets: r.base.Add(starts)}, size
	case fits && r.inner.Exact():
		return r.place(), r.size - r.inner.Lo
	default:
		return b.window(r).Place(r.inside()), size
	}
	return r.place(), size
}
