package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Field is some bytes of an object that are used alike.
type Field struct {
	Offset, Size int64 // of the first
	Stride       int64 // 0, or the distance at which it repeats
	Count        int64 // how many times it occurs, or -1 if there is no known bound
	Type         memory.Scalar
	At           ir.ID // one use of it
	Status
}

// Fields returns the fields of a site, by offset, over all contexts.
func (r *Result) Fields(site ir.ID) []Field {
	s := r.Site(site)
	var fields []Field
	if s != nil && s.isRefined {
		fields = r.refinedFields(site)
	} else {
		fields = r.pointerTo(site).Fields()
	}
	if s == nil || s.Size < 0 || s.Conflict != nil {
		return fields
	}
	// The node may hold larger objects too.
	return slices.DeleteFunc(fields, func(f Field) bool { return f.Offset >= s.Size || f.Offset < 0 && f.Count == 1 })
}

// Fields returns the fields of the objects, with offsets from p.
func (p Pointer) Fields() []Field {
	r := p.result
	if r == nil {
		return nil
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	var fields []Field
	for _, object := range p.nodeless {
		if site := r.Site(object.id); site != nil && site.Variable {
			scalar := r.program.VariableBytes(site.At)
			fields = append(fields, Field{
				Offset: -int64(object.Lo), Size: int64(scalar.Size), Count: 1, Type: scalar.Type, At: site.At, Status: site.Status,
			})
		}
	}
	for _, climb := range r.solution.Ascend(p.homes...) {
		fields = r.appendFields(fields, climb.Home)
	}
	return sortFields(fields)
}

// appendFields appends the slots of a node that have a type or a link, with offsets from h. The lock
// must be held.
func (r *Result) appendFields(fields []Field, h solve.Home) []Field {
	slots := h.Own().Slots
	for i := range slots {
		if slot := &slots[i]; slot.Type.Typed() || slot.Link.Node != 0 {
			field := fieldOf(slot, h)
			field.Status = r.statuses.ofSpan(h, slot.Span)
			fields = append(fields, field)
		}
	}
	return fields
}

// fieldOf returns a slot of a node as a field, with its offset from h.
func fieldOf(slot *dsgraph.Slot, h solve.Home) Field {
	starts := slot.Starts().Sub(h.Offsets).Repeat(h.Own().Period)
	field := Field{
		Offset: int64(starts.Lo),
		Size:   int64(max(slot.Width, 1)),
		Stride: int64(starts.Stride),
		Count:  -1,
		At:     ir.ID(slot.At),
	}
	if slot.Type.Typed() {
		field.Type = slot.Type
	}
	if starts.Bounded() {
		field.Count = 1 + (starts.High()-starts.Low())/max(field.Stride, 1)
	} else if starts.Low() == -memory.Infinity {
		field.Offset = memory.Mod(field.Offset, field.Stride)
	}
	return field
}

// sortFields orders fields by offset, and joins those that differ only in their status.
func sortFields(fields []Field) []Field {
	compare := func(a, b Field) int {
		return cmp.Or(
			cmp.Compare(a.Offset, b.Offset),
			cmp.Compare(a.Size, b.Size),
			cmp.Compare(a.Stride, b.Stride),
			cmp.Compare(a.Count, b.Count),
			cmp.Compare(b.Type, a.Type), // any order would do that has the zero value, untyped, last
		)
	}
	fields = joinFields(fields)
	slices.SortFunc(fields, compare)
	var kept []Field
	for _, field := range fields {
		last := len(kept) - 1
		if last < 0 || field.Type != memory.Untyped || kept[last].Offset != field.Offset {
			kept = append(kept, field)
		}
	}
	return kept
}

// joinFields keeps the first of the fields that differ only in their use and status. An object that is
// allocated deep in a library has the same few fields in thousands of callers.
func joinFields(fields []Field) (joined []Field) {
	indices := map[Field]int{}
	for _, field := range fields {
		key := Field{Offset: field.Offset, Size: field.Size, Stride: field.Stride, Count: field.Count, Type: field.Type}
		if i, ok := indices[key]; ok {
			joined[i].Status = joined[i].or(field.Status)
		} else {
			indices[key] = len(joined)
			joined = append(joined, field)
		}
	}
	return joined
}
