package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Fields returns the fields of the objects, with offsets from p.
func (p Pointer) Fields() []Field {
	if p.r == nil {
		return nil
	}
	p.r.lock.Lock()
	defer p.r.lock.Unlock()
	var fields []Field
	for _, d := range p.direct {
		if site := p.r.Site(d.id); site != nil && site.Variable {
			s := variableSlot(p.r.m, d.id)
			fields = append(fields, Field{Offset: -int64(d.Lo), Size: int64(s.Size), Count: 1, Type: s.Type, At: d.id, Status: site.Status})
		}
	}
	for _, h := range p.r.ascend(p.homes) {
		fields = p.r.appendFields(fields, h.home)
	}
	return sortFields(fields)
}

// appendFields appends the typed slots of a node, with offsets from h. The lock must be held.
func (r *Result) appendFields(fields []Field, h home) []Field {
	for i := range h.node().Slots {
		if s := &h.node().Slots[i]; s.Type.Typed() || s.Link.Node != 0 {
			f := fieldOf(s, h)
			f.Status = r.status(h.g.Status(h.Node, s.Span))
			fields = append(fields, f)
		}
	}
	return fields
}

// fieldOf returns a slot of a node as a field, with its offset from h.
func fieldOf(s *dsgraph.Slot, h home) Field {
	o := s.Starts().Sub(h.Offsets).Repeat(h.node().Period)
	f := Field{Offset: int64(o.Lo), Size: int64(max(s.Width, 1)), Stride: int64(o.Stride), Count: -1, At: ir.ID(s.At)}
	if s.Type.Typed() {
		f.Type = s.Type
	}
	if o.Bounded() {
		f.Count = 1 + (o.High()-o.Low())/max(f.Stride, 1)
	} else if o.Low() == -infinity {
		f.Offset = (f.Offset%f.Stride + f.Stride) % f.Stride
	}
	return f
}

// sortFields orders fields by offset, and joins those that differ only in their status.
func sortFields(fields []Field) []Field {
	compare := func(a, b Field) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Count, b.Count), cmp.Compare(b.Type, a.Type))
	}
	slices.SortStableFunc(fields, compare)
	var kept []Field
	for _, f := range fields {
		last := len(kept) - 1
		if last >= 0 && f.Type == dsgraph.Untyped && kept[last].Offset == f.Offset {
			continue
		}
		if last >= 0 && compare(kept[last], f) == 0 {
			kept[last].Status = kept[last].or(f.Status)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

// pointerTo returns the start of a site.
func (r *Result) pointerTo(at ir.ID) Pointer {
	body, in := r.m.Instr(at)
	if body == nil {
		return r.Pointer(ir.NoID, ir.Value{Kind: ir.GlobalValue, N: int64(at)})
	}
	if in.Op == ir.OpAlloca {
		return r.Pointer(body.ID, ir.Value{Kind: ir.InstrValue, N: int64(at - body.First)})
	}
	p, fn := Pointer{r: r}, r.symbols[body.ID].function
	for _, s := range fn.sites {
		if s.at == at {
			p.homes = append(p.homes, homeOf(fn.component.graph, s.cell.Place(dsgraph.Offsets{})))
		}
	}
	return p
}

// Fields returns the fields of a site, by offset, over all contexts.
func (r *Result) Fields(site ir.ID) []Field {
	fields := r.pointerTo(site).Fields()
	if s := r.Site(site); s != nil && s.Size >= 0 && s.Conflict == nil {
		return slices.DeleteFunc(fields, func(f Field) bool { return f.Offset >= s.Size || f.Offset < 0 && f.Count == 1 })
	}
	return fields
}
