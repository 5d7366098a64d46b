package srctype

import (
	"cmp"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

func isLifetimeMarker(name string) bool { return strings.HasPrefix(name, "llvm.lifetime.") }

func isThreadLocalAddress(name string) bool {
	return strings.HasPrefix(name, "llvm.threadlocal.address")
}

// element returns the view of a GEP with a source type and indices. If the base is not declared to
// point to that type, it also returns the type that the base is cast to.
func (vs *Values) element(base View, source ir.TypeID, indices []ir.Value) (view View, cast *Type) {
	if len(indices) == 0 {
		return base, nil
	}
	m := vs.table.m
	record := source
	for m.Type(record).Kind == ir.TypeArray {
		record = m.Type(record).Elem
	}
	// A struct without a name is how the calling convention divides a value, and no type of the source.
	if m.Type(record).Kind != ir.TypeStruct || m.Type(record).Name == "" {
		return vs.stepped(base, source, indices)
	}
	made := func(t *Type) bool { return vs.table.madeFrom(record, t, vs.trusted) }
	// A union has the shape of one of its members, so a type of the kind that the IR names comes first.
	isUnion := strings.HasPrefix(m.Type(record).Name, "union.")
	inner := base.Inner.Find(base.Within, func(t *Type) bool { return (t.Kind == Union) == isUnion && made(t) })
	if inner == nil {
		inner = base.Inner.Find(base.Within, made)
	}
	if inner != nil && inner != base.Inner && base.hasRival(inner, made) {
		within, _ := vs.memberOffset(source, indices)
		view = base.Shifted(within)
		view.Member = true
		return view, nil
	}
	if inner == nil {
		inner = base.Outer.Find(base.Offset, made)
	}
	if inner == nil {
		// Only a cast can lead from a pointer with a declared type to another struct.
		declared := base.Void && base.choices == nil || base.Outer != nil && !base.Outer.Coarse && !base.hidden()
		inner = vs.table.resolve(vs.f, record, declared)
		if base.choices != nil && inner.Coarse {
			inner = cmp.Or(only(*base.choices, made), inner)
		}
		base = ViewOf(inner)
		cast = inner
	}
	within, selects := vs.memberOffset(source, indices)
	if !selects && base.Inner != inner {
		return base, cast
	}
	return View{Outer: base.Outer, Offset: base.Offset + within, Inner: inner, Within: within, Member: selects}, cast
}

// hasRival reports whether a union has another struct at the pointer that matches as well as one does.
func (v View) hasRival(one *Type, matches func(*Type) bool) bool {
	isRival := func(t *Type) bool {
		return t.Kind == Struct && matches(t) && !t.Contains(0, one) && !one.Contains(0, t)
	}
	return v.Inner.Find(v.Within, isRival) != nil
}

// hidden reports whether the pointer leads into a class whose members debug info leaves out.
func (v View) hidden() bool {
	if v.Outer.Opaque {
		return v.Outer.Size > 0
	}
	parts := v.Outer.At(v.Offset, Scalar{}).Parts
	return len(parts) > 0 && parts[len(parts)-1].Type.Opaque || len(v.Outer.VirtualBases()) > 0
}

// memberOffset returns the offset that a GEP's indices lead to within one struct, and whether they
// select a member at all.
func (vs *Values) memberOffset(source ir.TypeID, indices []ir.Value) (offset int64, selects bool) {
	t := vs.table.m.Type(source)
	for _, index := range indices[1:] {
		if t.Kind == ir.TypeStruct {
			offset += t.Offsets[index.N]
			t = vs.table.m.Type(t.Fields[index.N])
			selects = true
			continue
		}
		t = vs.table.m.Type(t.Elem)
		if selects && index.Kind == ir.IntValue {
			offset += index.N * t.Size
		}
	}
	return offset, selects
}

// stepped returns the view of a GEP over bytes, scalars or arrays of those.
func (vs *Values) stepped(base View, source ir.TypeID, indices []ir.Value) (view View, cast *Type) {
	m := vs.table.m
	t := m.Type(source)
	view = base
	for k, index := range indices {
		if k > 0 && t.Kind == ir.TypeStruct {
			view = view.Shifted(t.Offsets[index.N])
			t = m.Type(t.Fields[index.N])
			continue
		}
		if k > 0 {
			t = m.Type(t.Elem)
		}
		switch {
		case view.Outer == nil, index.Kind == ir.ZeroValue, index.Kind == ir.IntValue && index.N == 0:
		case view.repeats(t.Size) && (index.Kind != ir.IntValue || t.Size > 1 || view.Outer.IsByte()):
			// It is another element of the same array.
		case index.Kind == ir.IntValue:
			view = vs.moved(view, index.N*t.Size)
		default:
			view = View{}
		}
	}
	return view, nil
}

// repeats reports whether a step of some bytes leads to the same place in another array element.
func (v View) repeats(step int64) bool {
	if size := v.Outer.Innermost().Size; size > 0 && step%size == 0 && !v.Member {
		return true
	}
	t, offset := v.Inner, v.Within
	for range maxDepth {
		if t.Is(Array) && t.elem.Size > 0 && step%t.elem.Size == 0 {
			return true
		}
		var next *Type
		for part := range t.Parts(offset) {
			// Of the members of a union, an array is the one that is indexed.
			if next == nil || part.Type.Kind == Array {
				next = part.Type
				offset -= part.Start
			}
		}
		if next == nil {
			break
		}
		t = next
	}
	return false
}

// moved adds a constant. The optimiser writes p[2] as p plus bytes, which stays an element like *p.
func (vs *Values) moved(view View, bytes int64) View {
	elem := view.Outer
	if !vs.Unoptimized && elem.IsScalar() && elem.Size > 0 && bytes%elem.Size == 0 {
		return view
	}
	return view.Shifted(bytes)
}
