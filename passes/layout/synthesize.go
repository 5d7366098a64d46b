package layout

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
)

// synthesize makes up the element type of an object of a size, or -1, from its fields alone. It
// returns nil if there are none, or if they overlap.
func (h *heap) synthesize(fields []analysis.Field, size int64) *Type {
	if len(fields) == 0 {
		return nil
	}
	name, least, period := "", int64(0), int64(0)
	for _, f := range fields {
		period = gcd(period, f.Stride)
	}
	for _, f := range fields {
		if record, offset := h.tagOf(f); record != "" && (offset == f.Offset || period > 0 && offset == modulo(f.Offset, period)) {
			name, least = cmp.Or(name, record), max(least, offset+f.Size)
		}
	}
	if t := h.uniform(fields, size); t != nil && (name == "" || least == t.Extent && size != least) {
		return t
	}
	s := h.periodic(fields, size, period)
	if s == nil {
		s = h.single(fields, size)
	}
	if s == nil {
		return h.uniform(fields, size)
	}
	s.Name = cmp.Or(name, "(inferred)")
	s.shorten(least)
	return h.intern(s)
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// uniform returns the scalar of which the fields make an array, or nil.
func (h *heap) uniform(fields []analysis.Field, size int64) *Type {
	t := h.scalar(fields[0].Type, fields[0].Size)
	if t.Kind != Builtin || !t.divides(size) {
		return nil
	}
	for _, f := range fields {
		if f.Type != fields[0].Type || f.Offset%t.Extent != 0 || f.Stride%t.Extent != 0 {
			return nil
		}
	}
	return t
}

// periodic returns the struct of which the fields make an array, or nil.
func (h *heap) periodic(fields []analysis.Field, size, period int64) *Type {
	s := &Type{Kind: Struct, Extent: period}
	if !s.divides(size) {
		return nil
	}
	for _, f := range fields {
		s.Members = append(s.Members, Member{Offset: modulo(f.Offset, period), Type: h.scalar(f.Type, f.Size)})
	}
	return s.disjoint()
}

// single returns the one struct that holds the fields, with an array for each that repeats, or nil.
func (h *heap) single(fields []analysis.Field, size int64) *Type {
	s := &Type{Kind: Struct, Extent: size}
	end, align := int64(0), int64(1)
	for i, f := range fields {
		t := h.scalar(f.Type, f.Size)
		if f.Offset < 0 || f.Offset > maxExtent || t.Extent == 0 || f.Stride != 0 && f.Stride != t.Extent {
			return nil
		}
		if f.Offset < end && f.Stride == 0 && s.Members[len(s.Members)-1].Type.Elem == t {
			continue // an element of the array before it
		}
		align = max(align, 1<<bits.TrailingZeros64(uint64(t.Extent)))
		if f.Stride != 0 {
			t = h.array(t, length(fields[i:], size))
		}
		s.Members, end = append(s.Members, Member{Offset: f.Offset, Type: t}), f.Offset+t.Extent
	}
	if size < 0 {
		s.Extent = (end + align - 1) / align * align
	}
	return s.disjoint()
}

// length returns how often the first of the fields occurs: as often as is known, or else as fits
// before one of another type or the end. It is 0 if there is no end.
func length(fields []analysis.Field, size int64) int64 {
	f := fields[0]
	if f.Count > 0 {
		return f.Count
	}
	if i := slices.IndexFunc(fields, func(g analysis.Field) bool { return g.Type != f.Type }); i >= 0 {
		size = fields[i].Offset
	}
	return max(size-f.Offset, 0) / f.Stride
}

// disjoint puts the members in order without repeats, and returns t unless they overlap.
func (t *Type) disjoint() *Type {
	slices.SortStableFunc(t.Members, func(a, b Member) int { return cmp.Compare(a.Offset, b.Offset) })
	t.Members = slices.Compact(t.Members)
	end := int64(0)
	for _, m := range t.Members {
		if m.Offset < end {
			return nil
		}
		end = m.Offset + max(m.Type.Extent, 1)
	}
	if t.Extent == 0 || end > t.Extent && !t.flexible() {
		return nil
	}
	return t
}

// shorten cuts a struct down to the shortest one, of at least so many bytes, that it repeats. An
// unrolled loop accesses several elements in each step.
func (t *Type) shorten(least int64) {
	for n := 2; n <= len(t.Members)/2; n++ {
		times := int64(len(t.Members) / n)
		extent := t.Extent / times
		if len(t.Members)%n != 0 || t.Extent%times != 0 || extent < least {
			continue
		}
		if slices.EqualFunc(t.Members[:len(t.Members)-n], t.Members[n:], func(a, b Member) bool {
			return a.Type == b.Type && a.Offset+extent == b.Offset
		}) {
			t.Members, t.Extent = t.Members[:n], extent
			return
		}
	}
}
