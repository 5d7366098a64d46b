package layout

import (
	"slices"
	"sort"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// typeUses is what one function says about types.
type typeUses struct {
	records []*ir.DebugType // the structs and unions that its variables are or point to
	views   []view
}

// A view is a struct that a GEP indexes some objects through.
type view struct {
	typ     ir.TypeID
	objects *analysis.Objects
}

// findUses takes a function's body, or nil.
func findUses(r *analysis.Result, f *ir.Function) (u typeUses) {
	if f == nil {
		return u
	}
	m := r.Module()
	for _, v := range m.Variables(f) {
		t := v.Type
		if t != nil && t.Kind == ir.DebugPointer {
			t = t.Elem()
		}
		if t != nil && (t.Kind == ir.DebugStruct || t.Kind == ir.DebugUnion) {
			u.records = append(u.records, t)
		}
	}
	seen := map[view]bool{}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if t := m.Type(in.Elem); in.Op != ir.OpGEP || t.Kind != ir.TypeStruct || t.Name == "" {
			continue
		}
		if v := (view{in.Elem, r.Pointer(f.ID, f.Operands(in)[0]).Objects()}); !seen[v] {
			seen[v], u.views = true, append(u.views, v)
		}
	}
	return u
}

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
func (h *heap) infer(a *Allocation, assigned *ir.DebugType) {
	size := a.Site.Size
	fields := slices.DeleteFunc(slices.Clone(h.r.Fields(a.Site.At)), func(f analysis.Field) bool { return !f.Type.Typed() })
	if wider := slices.DeleteFunc(slices.Clone(fields), isChar); len(wider) > 0 && a.Site.Conflict != nil {
		fields = wider // anything may be read as characters
	}
	var target *Type
	if assigned != nil {
		target, _ = h.ofDebug(assigned).Element()
	}
	indexed := h.indexedAs(a.Site, fields)
	switch {
	case indexed != nil && target != nil && target.Kind == Struct && indexed.Extent == size && indexed != target && indexed.startsWith(target):
		a.Type, a.Evidence = indexed, Indexed // the pointer is to a base class
	case target != nil && target.divides(size) && (target.Extent > 1 || !slices.ContainsFunc(fields, func(f analysis.Field) bool { return !isChar(f) })):
		a.Type, a.Evidence = target, Assigned
	case indexed != nil:
		a.Type, a.Evidence = indexed, Indexed
	default:
		if a.Type, a.Evidence = h.synthesize(fields, size), Accessed; a.Type == nil {
			a.Type, a.Evidence = h.void(), None
		}
	}
	switch {
	case a.Type.flexible():
		a.Count = 1
	case size < 0:
		a.Count = -1
	default:
		a.Count = size / a.Type.Extent
	}
}

func isChar(f analysis.Field) bool { return f.Type == memory.Int(8) }

// divides reports whether an object of a size, or -1, can be made of t.
func (t *Type) divides(size int64) bool {
	return t.Extent > 0 && (size < 0 || size%t.Extent == 0 || t.flexible() && size > t.Extent)
}

// indexedAs returns the largest struct that a site is accessed through and that fits all its fields.
func (h *heap) indexedAs(site *analysis.Site, fields []analysis.Field) (best *Type) {
	candidates := slices.Clone(h.structs[site.At])
	for _, f := range fields {
		if name, _ := h.tagOf(f); name != "" {
			for _, t := range h.records(name) {
				if !slices.Contains(candidates, t) {
					candidates = append(candidates, t)
				}
			}
		}
	}
	for _, t := range candidates {
		if (best == nil || t.Extent > best.Extent) && t.divides(site.Size) && t.fits(fields) {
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
	if _, in := h.m.Instr(f.At); in != nil {
		if tag, ok := h.m.TBAA(in.TBAA); ok && len(tag.Path) > 1 {
			return source.RecordName(tag.Base), tag.Offset
		}
	}
	return "", 0
}

// fits reports whether an array of t has room for the first occurrence of each field.
func (t *Type) fits(fields []analysis.Field) bool {
	for _, f := range fields {
		offset := f.Offset
		if !t.flexible() {
			offset = modulo(offset, t.Extent)
		}
		if !t.holds(offset, f) {
			return false
		}
	}
	return true
}

func modulo(n, by int64) int64 { return (n%by + by) % by }

// holds reports whether t may be accessed as f at an offset. Integers also serve to move several
// members at once.
func (t *Type) holds(offset int64, f analysis.Field) bool {
	if offset < 0 {
		return false
	}
	switch t.Kind {
	case Builtin:
		switch {
		case t.ID >= complexID:
			return offset < t.Extent && f.Size*2 <= t.Extent
		case offset != 0 || f.Type.IsInt():
			return offset == 0 && f.Size >= t.Extent || isChar(f) && offset < t.Extent
		case f.Type == memory.Pointer:
			return t.Pointers != nil
		default:
			return t.ID >= floatID && f.Size <= t.Extent && f.Size*2 > t.Extent
		}
	case Array, Vector:
		return t.Elem.Extent > 0 && (t.Length == 0 || offset < t.Extent) &&
			(t.Elem.Extent == 1 || t.Elem.holds(offset%t.Elem.Extent, f))
	case Union:
		// The IR names only one member of a union.
		return offset < t.Extent
	default:
		i := sort.Search(len(t.Members), func(i int) bool { return t.Members[i].Offset > offset }) - 1
		return t.Opaque || i >= 0 && t.Members[i].Type.holds(offset-t.Members[i].Offset, f)
	}
}
