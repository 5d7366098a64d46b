package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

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
