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

// access records a load or store of a type, and returns the refs of its address. Those of a
// variable are none.
func (b *builder) access(address ir.Value, t ir.TypeID) []ref {
	a := access{at: b.at, variable: -1, direct: true}
	var refs []ref
	if b.is(address, promoted) {
		a.variable = b.variables[int32(address.N)]
	} else {
		refs = b.refs(address, 0)
		a.direct = b.isDirect(address)
	}
	size := b.m.Type(t).StoreSize
	if b.m.Type(t).Scalable {
		size = -1
	}
	s := b.bytes(size, 0)
	s.Type, s.Width = dsgraph.Bits, max(s.Size%dsgraph.Far, 1) // so that it stays whole inside its array
	for i := 0; i < len(refs) && size != 0; i++ {
		b.fn.spans = append(b.fn.spans, touch{refs[i].node, refs[i].locate(s).Span})
	}
	a.end = int32(len(b.fn.spans))
	b.fn.accesses = append(b.fn.accesses, a)
	return refs
}

func (b *builder) isDirect(address ir.Value) bool {
	for range maxAliases {
		x, ok := b.expr(address)
		if !ok || x.op != ir.OpGEP && x.op != ir.OpBitCast && x.op != ir.OpAddrSpaceCast {
			return address.Kind == ir.GlobalValue || ok && x.op == ir.OpAlloca
		}
		address = x.operands[0]
	}
	return false
}

func (b *builder) load(v, address ir.Value) {
	refs := b.access(address, v.Type)
	b.read(v, b.shapes.of(v.Type).leaves, refs, b.is(v, used|computedWith))
}

// read gives v the scalars at some refs.
func (b *builder) read(v ir.Value, leaves []leaf, refs []ref, typed bool) {
	for i := 0; i < len(leaves) && len(refs) > 0; i++ {
		l := &leaves[i]
		s := l.slot(b.at)
		if s.Role = dsgraph.Touches; !typed {
			s.Type = dsgraph.Untyped
		}
		if l.carries && b.is(v, tracked) {
			s.Role, s.Link.Node = s.Role|dsgraph.Wants, b.root(v, l.lane).node
		}
		if l.carries && l.scalar != dsgraph.Pointer && b.is(v, leaked) || !l.carries && b.is(v, spilled) {
			s.Role |= dsgraph.Leaks
		}
		b.add(refs, s, Read)
	}
}

func (b *builder) store(v, address ir.Value) {
	refs := b.access(address, v.Type)
	switch {
	case len(refs) == 0:
	case !b.isRaw(v):
		b.write(v, refs, dsgraph.Offsets{}, true)
	case b.is(b.addressOf(v), promoted):
		b.write(v, refs, dsgraph.Offsets{}, b.classOf(b.addressOf(v)).typed)
	default:
		size := b.m.Type(v.Type).StoreSize
		if b.m.Type(v.Type).Scalable {
			size = -1
		}
		b.add(refs, b.bytes(size, dsgraph.Touches), Modified)
		b.copy(refs, b.refs(b.addressOf(v), 0), size)
	}
}

// write puts v at some offsets from each ref.
func (b *builder) write(v ir.Value, refs []ref, at dsgraph.Offsets, typed bool) {
	if x, _ := b.expr(v); v.Kind == ir.ConstValue && (x.op == ir.OpAggregate || x.op == ir.OpString || x.op == ir.OpSplat) {
		b.writeParts(v, x, refs, at)
		return
	}
	initial := b.body == nil
	if initial && isBlank(v) {
		return
	}
	for _, l := range b.shapes.of(v.Type).leaves {
		s := l.slot(b.at)
		if s.Offsets = s.Add(at); !initial {
			s.Role = dsgraph.Touches
		}
		switch {
		case !typed || isBlank(v) || initial && v.Kind == ir.IntValue:
			s.Type = dsgraph.Untyped
		case v.Kind == ir.IntValue:
			s.Type = dsgraph.Bits
		}
		if l.carries {
			b.hold(&s, b.refs(v, l.lane))
		} else if v.Kind == ir.InstrValue || v.Kind == ir.ParamValue || v.Kind == ir.ConstValue {
			s.Role |= dsgraph.Forges
		}
		b.add(refs, s, b.writing())
	}
}

// writing returns the flag of a write, which an initialiser is not.
func (b *builder) writing() Flags {
	if b.body == nil {
		return 0
	}
	return Modified
}

// hold makes s a write of some refs.
func (b *builder) hold(s *dsgraph.Slot, refs []ref) {
	for i, r := range refs {
		if r.node == computed {
			s.Role |= dsgraph.Forges
		} else {
			s.Role, s.Link = s.Role|dsgraph.Holds, b.join(s.Link, b.cell(refs[i:i+1]))
		}
	}
}

// writeParts is write for a constant aggregate. The elements of a long array share their slots.
func (b *builder) writeParts(v ir.Value, x expr, refs []ref, at dsgraph.Offsets) {
	const maxTable, maxRecords = 1024, 4
	t := b.m.Type(v.Type)
	spread := x.op == ir.OpSplat
	if t.Kind != ir.TypeStruct {
		kind := b.m.Type(t.Elem).Kind
		spread = spread || t.Len > maxTable || t.Len > maxRecords && kind != ir.TypePointer
	}
	if x.op == ir.OpString || t.Kind != ir.TypeStruct && b.shapes.step(t) == 0 {
		b.add(refs, b.bytes(max(t.StoreSize, 1), 0), b.writing())
		return
	}
	for i, part := range x.operands {
		_, offset := b.shapes.member(v.Type, int64(i))
		o := dsgraph.At(offset)
		if step := b.shapes.step; spread && t.Scalable {
			o = dsgraph.Range(0, infinity, 0, step(t))
		} else if spread {
			o = dsgraph.Range(0, (t.Len-1)*step(t), 0, step(t))
		}
		b.write(part, refs, at.Add(o), true)
	}
}

// update is a cmpxchg or an atomicrmw.
func (b *builder) update(v ir.Value, in *ir.Instr, operands []ir.Value) {
	value := operands[len(operands)-1]
	refs, leaves := b.access(operands[0], value.Type), b.shapes.of(value.Type).leaves
	b.read(v, leaves, refs, true)
	if in.Op == ir.OpCmpXchg || in.Sub == ir.RMWXchg {
		b.write(value, refs, dsgraph.Offsets{}, true)
		return
	}
	for _, l := range leaves {
		s := l.slot(b.at)
		s.Role = dsgraph.Leaks | dsgraph.Forges
		b.add(refs, s, Modified)
	}
}
