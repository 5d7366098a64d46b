package layout

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A heap infers the types of heap allocations.
type heap struct {
	*table
	r       *analysis.Result
	structs map[ir.ID][]*Type // those that each site is indexed through
}

// maxViewed is the most sites that a pointer may name and still say something about each.
const maxViewed = 64

func (h *heap) addViews(views []view) {
	for _, v := range views {
		t := h.ofIR(v.typ)
		if len(v.objects.Sites) > maxViewed {
			continue
		}
		for _, site := range v.objects.Sites {
			if !slices.Contains(h.structs[site], t) {
				h.structs[site] = append(h.structs[site], t)
			}
		}
	}
}

// infer finds the type of a heap allocation whose result goes to a pointer to assigned, or nil.
func (h *heap) infer(a *Allocation, assigned *srctype.Type) {
	size := a.Site.Size
	fields := h.typedFields(a.Site)
	var target *Type
	if assigned != nil {
		target, _ = h.ofSource(assigned).Element()
	}

	// The result of a new[] with a cookie is not what the program's pointer takes.
	if target == nil {
		a.Cookie = h.cookieOf(a.Site)
	}
	if a.Cookie > 0 {
		fields = behind(fields, a.Cookie)
		size = max(size-a.Cookie, -1)
	}

	a.Type, a.Evidence = h.elementType(a.Site.At, target, fields, size)
	a.Count = countOf(a.Type, size)
	switch {
	case a.Cookie > 0:
		a.Tail = &Tail{Offset: a.Cookie, Element: a.Type}
	case a.Type.flexible(), a.Type.endsInArray(1) && !h.isArrayOf(a.Site, a.Type):
		a.Count = 1
		a.Tail = flexibleTail(a.Type)
	}
}

// typedFields returns the fields of a site that say something about its type.
func (h *heap) typedFields(site *analysis.Site) []analysis.Field {
	fields := slices.Clone(h.r.Fields(site.At))
	fields = slices.DeleteFunc(fields, func(f analysis.Field) bool { return !f.Type.Typed() })
	if site.Conflict != nil && !onlyChars(fields) {
		return slices.DeleteFunc(fields, isChar) // anything may be read as characters
	}
	return fields
}

func isChar(f analysis.Field) bool { return f.Type == memory.Int(8) }

func onlyChars(fields []analysis.Field) bool {
	return !slices.ContainsFunc(fields, func(f analysis.Field) bool { return !isChar(f) })
}

// elementType weighs the evidence. Target is what the pointer that takes the memory points to, or nil.
func (h *heap) elementType(site ir.ID, target *Type, fields []analysis.Field, size int64) (*Type, Evidence) {
	indexed := h.indexedAs(site, fields, size)
	if target != nil {
		targetIsBase := indexed != nil && indexed != target && target.Kind == Struct && indexed.startsWith(target)
		if targetIsBase && indexed.Extent == size {
			return indexed, Indexed
		}
		// A pointer to char says nothing about memory that has wider fields.
		if target.makesUp(size) && (target.Extent > 1 || onlyChars(fields)) {
			return target, Assigned
		}
	}
	if indexed != nil {
		return indexed, Indexed
	}
	if t := h.synthesize(fields, size); t != nil {
		return t, Accessed
	}
	return h.void(), None
}

// makesUp reports whether an object of a size, or -1, can be an array of t, or a t with a longer last member.
func (t *Type) makesUp(size int64) bool {
	if t.Extent == 0 {
		return false
	}
	mayGrow := t.flexible() || t.endsInArray(1)
	return size < 0 || size%t.Extent == 0 || mayGrow && size > t.Extent
}

// indexedAs returns the largest struct that a site is accessed through and that fits all its fields.
func (h *heap) indexedAs(site ir.ID, fields []analysis.Field, size int64) (best *Type) {
	candidates := slices.Clone(h.structs[site])
	for _, f := range fields {
		name, _ := h.tagOf(f)
		for _, t := range h.records(name) {
			if !slices.Contains(candidates, t) {
				candidates = append(candidates, t)
			}
		}
	}
	for _, t := range candidates {
		larger := best == nil || t.Extent > best.Extent
		if larger && t.makesUp(size) && t.fits(fields) {
			best = t
		}
	}
	return best
}

// tagOf returns the struct that the front end says a field is in, if any, and the field's offset in it.
func (h *heap) tagOf(f analysis.Field) (record string, offset int64) {
	if f.At == ir.NoID {
		return "", 0
	}
	_, in := h.m.Instr(f.At)
	if in == nil {
		return "", 0
	}
	if tag, ok := h.m.TBAA(in.TBAA); ok && len(tag.Path) > 1 {
		// C++ names a struct by the symbol of its run-time type information.
		return strings.TrimPrefix(source.Demangle(tag.Base), "typeinfo name for "), tag.Offset
	}
	return "", 0
}

// fits reports whether t, or an array of t, has room for the first occurrence of each field.
func (t *Type) fits(fields []analysis.Field) bool {
	for _, f := range fields {
		inLastMember := t.source.Flexible() && holds(t.source, f.Offset, f)
		inElement := !t.flexible() && holds(t.source, modulo(f.Offset, t.Extent), f)
		if !inLastMember && !inElement && !t.hasArrayOf(f) {
			return false
		}
	}
	return true
}

// hasArrayOf reports whether a field that repeats without a bound may be the elements of a member
// array. An analysis that assumes no bounds spreads those over the whole object.
func (t *Type) hasArrayOf(f analysis.Field) bool {
	return f.Stride > 0 && f.Count < 0 && slices.ContainsFunc(t.Members, func(m Member) bool {
		if m.Type.Kind != Array {
			return false
		}
		first := m.Offset + modulo(f.Offset-m.Offset, f.Stride)
		element, _ := m.Type.Element()
		return element.Extent == f.Stride && holds(t.source, first, f)
	})
}

func modulo(n, by int64) int64 { return (n%by + by) % by }

// holds reports whether a struct may be accessed as a field at an offset.
func holds(record *srctype.Type, offset int64, f analysis.Field) bool {
	path := record.At(offset, srctype.Scalar{})
	scalar := path.Scalar
	switch {
	case record.Opaque, path.InUnion(), path.BitField():
		return true
	case scalar == nil: // padding, unless it is in a part whose members are unknown
		return len(path.Parts) > 0 && path.Parts[len(path.Parts)-1].Type.Opaque
	case isChar(f), scalar.Kind == srctype.Other, inByteArray(path):
		return true
	case path.Within != 0:
		return false
	case f.Type.IsInt(): // an integer also serves to move several members at once
		return f.Size >= scalar.Size
	case f.Type == memory.Pointer:
		return scalar.Kind == srctype.Pointer
	default: // a long double is padded
		return scalar.Kind == srctype.Float && f.Size <= scalar.Size && f.Size*2 > scalar.Size
	}
}

// inByteArray reports whether a path ends in an array of bytes, which may be storage for any type.
func inByteArray(path srctype.Path) bool {
	return path.Scalar.Size == 1 && len(path.Parts) > 0 && path.Parts[len(path.Parts)-1].Member == nil
}
