package lower

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// offset returns r plus some offsets. If back is set, they go backwards, and may lead out of an
// array to what lies before it, as in container_of.
func (b *evaluator) move(r Ref, o memory.Offsets, back bool) Ref {
	if r.Root == Computed {
		return r
	}
	if back && r.Bound != 0 && !r.Sealed && r.Inner.Low()+o.Low() < 0 {
		r = Ref{Root: r.Root, Base: r.Offsets()}
	}
	if r = r.add(o); back && r.Bound == 0 && r.Base.Low() < 0 {
		b.out.draft.Roots[r.Root].Back = memory.Far
	}
	return r
}

// gatherGEP is gather for a GEP.
func (b *evaluator) gatherGEP(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	start := len(out)
	if isBlank(x.Operands[0]) {
		for _, i := range x.Operands[1:] {
			if !b.isSmall(i) {
				return append(out, b.forged(v))
			}
		}
	}
	out = b.appendLane(out, x.Operands[0], b.shapeOf(v), k)
	if len(x.Operands) > 1 {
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
func (b *evaluator) walkIndices(refs []Ref, v ir.Value, x ir.Expr) {
	t := b.Module.Type(x.Elem)
	literal := v.Kind == ir.InstrValue && b.body.OptNone
	trailing := isBlank(x.Operands[1]) // the bytes behind t may belong to it
	inUnion := false
	member := int64(0) // the size of the outermost member that starts here, if that is known
	b.step(refs, x, x.Operands[1], t, false)
	for depth, i := range x.Operands[2:] {
		if t.Kind != ir.TypeStruct {
			elem := b.Module.Type(t.Elem)
			b.step(refs, x, i, elem, depth == 0 && x.Flags&ir.InBounds != 0)
			if trailing = trailing && t.Len <= 1; !isBlank(i) {
				member = 0
			}
			t = elem
			continue
		}
		field, offset := b.Module.Type(t.Fields[i.N]), t.Offsets[i.N]
		inUnion, trailing = inUnion || !isRecord(t), trailing && b.isLast(t, i.N)
		if offset > 0 || literal && !inUnion {
			if member = field.Size; inUnion {
				member = 0
			} else if trailing || member == 0 {
				member = memory.Far
			}
		}
		for j := range refs {
			r := refs[j].add(memory.At(offset))
			switch {
			case r.Root == Computed || r.Sealed:
			case field.Kind == ir.TypeArray && member != 0 && !b.noBounds && (member != memory.Far || r.Bound == 0 || r.Inner.Exact()):
				r = r.enter(memory.Size(member))
			}
			refs[j] = r
		}
		t = field
	}
}

// index moves refs by one index over elements of a type. If forwards is set, it is not negative.
func (b *evaluator) step(refs []Ref, x ir.Expr, i ir.Value, elem *ir.Type, forwards bool) {
	if isBlank(i) || elem.Size == 0 {
		return
	}
	var o memory.Offsets
	if n, ok := b.constant(i); ok && !elem.Scalable {
		unused := 64 - 8*min(b.Module.Layout.PointerSize, 8) // the product wraps at the size of a pointer
		o = memory.At(n * elem.Size << unused >> unused)
	} else {
		a := b.rangeOf(i).wrap(int32(8*b.Module.Layout.PointerSize), int64(b.width(i)) <= 8*b.Module.Layout.PointerSize)
		if elem.Scalable {
			a = anyInteger
		}
		if x.Flags&(ir.NUW|ir.InBounds) == ir.NUW|ir.InBounds || forwards && !b.noBounds {
			a = a.nonNegative()
		}
		o = a.times(elem.Size).offsets()
	}
	d, isDistance := b.distanceIn(x)
	for j, r := range refs {
		if isDistance && followsDistance(r) {
			refs[j] = r.add(d.number.offsets())
			continue
		}
		refs[j] = b.move(r, o, o.High() <= 0 && o.Lo < 0)
	}
}

// isLast reports whether a structure has nothing but padding behind a field.
func (b *evaluator) isLast(t *ir.Type, field int64) bool {
	const maxPadding = 64
	switch rest := t.Fields[field+1:]; len(rest) {
	case 0:
		return true
	case 1:
		last := b.Module.Type(rest[0])
		return last.Kind == ir.TypeArray && b.Module.Type(last.Elem).Size == 1 && last.Size < maxPadding && t.Size%8 == 0
	default:
		return false
	}
}
