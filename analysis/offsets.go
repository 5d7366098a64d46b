package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// offset returns r plus some offsets. If back is set, they go backwards, and may lead out of an
// array to what lies before it, as in container_of.
func (b *builder) offset(r ref, o dsgraph.Offsets, back bool) ref {
	if r.node == computed {
		return r
	}
	if back && r.size != 0 && !r.sealed && r.inner.Low()+o.Low() < 0 {
		r = ref{node: r.node, base: r.place().Offsets}
	}
	if r = r.add(o); back && r.size == 0 && r.base.Low() < 0 {
		b.g.Reach(r.node, -1)
	}
	return r
}

// appendOffsets is gather for a GEP.
func (b *builder) appendOffsets(out []ref, v ir.Value, x expr, k int) []ref {
	start := len(out)
	if isBlank(x.operands[0]) {
		for _, i := range x.operands[1:] {
			if !b.isNumber(i) {
				return append(out, b.forged(v))
			}
		}
	}
	out = b.appendLane(out, x.operands[0], b.shapes.of(v.Type), k)
	if len(x.operands) > 1 {
		b.walkIndices(out[start:], v, x)
		b.bound(out[start:], v)
	}
	return out[:start+len(b.seal(out[start:], v))]
}

// walkIndices moves refs by the indices of a GEP, and bounds them by the member arrays that it enters.
//
// An optimiser writes the address of a structure as that of its leading member, and picks any
// member of a union that lies at an offset. So a leading array is only bounded by the member that
// it leads, and nothing in a union is bounded by less than the union.
func (b *builder) walkIndices(refs []ref, v ir.Value, x expr) {
	t := b.m.Type(x.elem)
	literal := v.Kind == ir.InstrValue && b.body.OptNone
	trailing := isBlank(x.operands[1]) // the bytes behind t may belong to it
	inUnion := false
	member := int64(0) // the size of the outermost member that starts here, if that is known
	b.index(refs, x, x.operands[1], t, false)
	for depth, i := range x.operands[2:] {
		if t.Kind != ir.TypeStruct {
			elem := b.m.Type(t.Elem)
			b.index(refs, x, i, elem, depth == 0 && x.flags&ir.InBounds != 0)
			if trailing = trailing && t.Len <= 1; !isBlank(i) {
				member = 0
			}
			t = elem
			continue
		}
		field, offset := b.m.Type(t.Fields[i.N]), t.Offsets[i.N]
		inUnion, trailing = inUnion || !isRecord(t), trailing && b.isLast(t, i.N)
		if offset > 0 || literal && !inUnion {
			if member = field.Size; inUnion {
				member = 0
			} else if trailing || member == 0 {
				member = dsgraph.Far
			}
		}
		for j := range refs {
			r := refs[j].add(dsgraph.At(offset))
			switch {
			case r.node == computed || r.sealed:
			case field.Kind == ir.TypeArray && member != 0 && !b.options.NoBounds && (member != dsgraph.Far || r.size == 0 || r.inner.Exact()):
				r = r.enter(dsgraph.Size(member), false)
			}
			refs[j] = r
		}
		t = field
	}
}

// index moves refs by one index over elements of a type. If forwards is set, it is not negative.
func (b *builder) index(refs []ref, x expr, i ir.Value, elem *ir.Type, forwards bool) {
	if isBlank(i) || elem.Size == 0 {
		return
	}
	var o dsgraph.Offsets
	if n, ok := b.constant(i); ok && !elem.Scalable {
		unused := 64 - 8*min(b.m.Layout.PointerSize, 8) // the product wraps at the size of a pointer
		o = dsgraph.At(n * elem.Size << unused >> unused)
	} else {
		a := b.interval(i, maxDepth).wrap(int32(8*b.m.Layout.PointerSize), int64(b.width(i)) <= 8*b.m.Layout.PointerSize)
		if elem.Scalable {
			a = anyInteger
		}
		if x.flags&(ir.NUW|ir.InBounds) == ir.NUW|ir.InBounds || forwards && !b.options.NoBounds {
			a = a.positive()
		}
		o = a.times(elem.Size).offsets()
	}
	d, isDistance := b.distance(x)
	for j, r := range refs {
		if isDistance && followsDistance(r) {
			refs[j] = r.add(d.rest.offsets())
			continue
		}
		refs[j] = b.offset(r, o, o.High() <= 0 && o.Lo < 0)
	}
}

// isLast reports whether a structure has nothing but padding behind a field.
func (b *builder) isLast(t *ir.Type, field int64) bool {
	const maxPadding = 64
	switch rest := t.Fields[field+1:]; len(rest) {
	case 0:
		return true
	case 1:
		last := b.m.Type(rest[0])
		return last.Kind == ir.TypeArray && b.m.Type(last.Elem).Size == 1 && last.Size < maxPadding && t.Size%8 == 0
	default:
		return false
	}
}
