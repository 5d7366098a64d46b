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
	var period int64 // the distance at which all fields repeat, or 0
	for _, f := range fields {
		period = gcd(period, f.Stride)
	}
	name, leastSize := h.taggedStruct(fields, period)

	// Fields of one scalar type are an array of it, unless the tags say that they make a struct.
	scalar := h.uniform(fields, size)
	if scalar != nil && (name == "" || leastSize == scalar.Extent && size != leastSize) {
		return scalar
	}
	s := h.periodic(fields, size, period)
	if s == nil {
		s = h.single(fields, size)
	}
	if s == nil {
		return scalar
	}
	s.Name = cmp.Or(name, "(inferred)")
	s.shorten(leastSize)
	return h.intern(s)
}

// taggedStruct returns the struct that TBAA tags put at the start of an object or of each period,
// if any, and the size that they show it to have at least.
func (h *heap) taggedStruct(fields []analysis.Field, period int64) (name string, leastSize int64) {
	for _, f := range fields {
		record, offset := h.tagOf(f)
		atStart := offset == f.Offset || period > 0 && offset == modulo(f.Offset, period)
		if record != "" && atStart {
			name = cmp.Or(name, record)
			leastSize = max(leastSize, offset+f.Size)
		}
	}
	return name, leastSize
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
	if t.Kind != Builtin || !t.makesUp(size) {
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
	if !s.makesUp(size) {
		return nil
	}
	for _, f := range fields {
		s.Members = append(s.Members, Member{Offset: modulo(f.Offset, period), Type: h.scalar(f.Type, f.Size)})
	}
	return s.ifDisjoint()
}

// single returns the one struct that holds the fields, with an array for each that repeats, or nil.
func (h *heap) single(fields []analysis.Field, size int64) *Type {
	s := &Type{Kind: Struct, Extent: size}
	var end int64
	align := int64(1)
	for i, f := range fields {
		t := h.scalar(f.Type, f.Size)
		hasGaps := f.Stride != 0 && f.Stride != t.Extent
		if f.Offset < 0 || f.Offset > maxExtent || t.Extent == 0 || hasGaps {
			return nil
		}
		if f.Offset < end && f.Stride == 0 && s.lastMember().Type.Elem == t {
			continue // it is an element of the array before it
		}
		align = max(align, 1<<bits.TrailingZeros64(uint64(t.Extent)))
		if f.Stride != 0 {
			t = h.array(t, repetitions(fields[i:], size))
		}
		s.Members = append(s.Members, Member{Offset: f.Offset, Type: t})
		end = f.Offset + t.Extent
	}
	if size < 0 {
		s.Extent = (end + align - 1) / align * align
	}
	return s.ifDisjoint()
}

// repetitions returns how often the first of the fields occurs: as often as is known, or else as
// fits before a field of another type or the end of the object. It is 0 if there is no end.
func repetitions(fields []analysis.Field, size int64) int64 {
	first := fields[0]
	if first.Count > 0 {
		return first.Count
	}
	end := size
	if i := slices.IndexFunc(fields, func(f analysis.Field) bool { return f.Type != first.Type }); i >= 0 {
		end = fields[i].Offset
	}
	return max(end-first.Offset, 0) / first.Stride
}

// ifDisjoint puts the members in order without repeats. It returns t, or nil if they overlap.
func (t *Type) ifDisjoint() *Type {
	t.sortMembers()
	t.Members = slices.Compact(t.Members)
	var end int64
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
func (t *Type) shorten(leastSize int64) {
	for n := 2; n <= len(t.Members)/2; n++ {
		times := int64(len(t.Members) / n)
		extent := t.Extent / times
		if len(t.Members)%n != 0 || t.Extent%times != 0 || extent < leastSize {
			continue
		}
		repeats := func(a, b Member) bool { return a.Type == b.Type && a.Offset+extent == b.Offset }
		if slices.EqualFunc(t.Members[:len(t.Members)-n], t.Members[n:], repeats) {
			t.Members = t.Members[:n]
			t.Extent = extent
			return
		}
	}
}
