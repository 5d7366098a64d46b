package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A Place is the memory that an access touches, as the source names it.
type Place struct {
	// Expr is an expression such as "list->items[].count". Where only the struct is known it is
	// "circle.radius", or without debug info "circle+8". It may be empty.
	Expr string
	// Field is the member that is declared there. Its type may differ from that of the access.
	Field
	Exact bool // the access has the size and kind of the member
	Cast  bool // the access goes through another struct than the variable is declared as
}

// A region is memory of a declared type, and an offset into it.
type region struct {
	expr    string
	pointer bool // expr points to the memory, rather than being it
	typ     *ir.DebugType
	offset  int64
	indexed bool
}

// Access returns the place that a load, store, cmpxchg or atomicrmw touches. For any other
// instruction it is empty.
func (n *Names) Access(id ir.ID) Place {
	f, in := n.m.Instr(id)
	if f == nil {
		return Place{}
	}
	budget := maxDepth
	return n.scope(f).place(in, &budget)
}

// place follows at most budget values in search of a name.
func (s *scope) place(in *ir.Instr, budget *int) Place {
	address, id, ok := Accessed(s.f, in)
	if !ok {
		return Place{}
	}
	t := s.m.Type(id)
	if t.Kind == ir.TypeVector {
		t = s.m.Type(t.Elem)
	}
	q := query{size: t.StoreSize, kind: t.Kind}
	v := viewOf(s.m, s.f, in)
	regions := s.pointees(address, budget)
	var best Place
	union := false
	for _, r := range regions {
		p := r.place(q)
		if !v.admits(p.Field) {
			continue
		}
		union = union || p.Union
		if best.Expr == "" || p.Exact && (!best.Exact || len(best.records) == 0 && len(p.records) > 0) {
			best = p
		}
	}
	if best.Expr == "" && v.record != "" {
		best = s.cast(v, q, regions)
	}
	best.Union = best.Union || union
	return best
}

// cast names an access through a struct that none of the regions holds there.
func (s *scope) cast(v view, q query, regions []region) Place {
	p := Place{Expr: v.record + "+" + strconv.FormatInt(v.offset, 10)}
	p.Cast = slices.ContainsFunc(regions, func(r region) bool { return r.typ != nil && r.typ.Size > 1 })
	t := s.record(v)
	if t == nil {
		return p
	}
	as := region{expr: t.Name, typ: t, offset: v.offset}
	for _, r := range regions {
		if as.indexed = r.indexed; r.offset == v.offset && r.pointer {
			as.expr, as.pointer = "(("+t.Name+" *)"+r.expr+")", true
			break
		}
	}
	named := as.place(q)
	named.Cast = p.Cast
	return named
}

// pointees returns what the pointer v is said to point into, the nearest name first.
func (s *scope) pointees(v ir.Value, budget *int) []region {
	var regions []region
	add := func(a Address, found ...region) {
		for _, r := range found {
			r.offset += a.Offset
			r.indexed = r.indexed || a.Indexed
			regions = append(regions, r)
		}
	}
	a := Address{Base: v}
	for range maxDepth {
		add(a, s.regions[keyOf(a.Base)]...)
		if !a.peel(s.m, s.f) {
			break
		}
	}
	if !slices.ContainsFunc(s.regions[keyOf(a.Base)], func(r region) bool { return r.typ != nil }) {
		add(a, s.origin(a.Base, budget)...)
	}
	return regions
}

// origin returns what a pointer that no typed variable holds points into.
func (s *scope) origin(v ir.Value, budget *int) []region {
	if v.Kind == ir.GlobalValue {
		if g, ok := s.m.GlobalVariable(ir.ID(v.N)); ok && g.Name != "" {
			return []region{{expr: g.Name, typ: g.Type}}
		}
		return []region{{expr: Demangle(s.m.Globals[v.N].Name)}}
	}
	if *budget--; v.Kind != ir.InstrValue || *budget < 0 {
		return nil
	}
	switch in := &s.f.Instrs[v.N]; in.Op {
	case ir.OpLoad:
		return s.place(in, budget).pointee()
	case ir.OpPhi, ir.OpSelect:
		for _, incoming := range s.f.Operands(in) {
			if s.m.Type(incoming.Type).Kind != ir.TypePointer {
				continue
			}
			if regions := s.pointees(incoming, budget); len(regions) > 0 {
				return regions
			}
		}
	default:
	}
	return nil
}

// pointee returns the region that the pointer held in p points to, if p is a pointer.
func (p Place) pointee() []region {
	if !p.Exact || p.Type.Kind != ir.DebugPointer {
		return nil
	}
	expr := p.Expr
	if strings.HasPrefix(expr, "*") {
		expr = "(" + expr + ")"
	}
	return []region{{expr: expr, pointer: true, typ: p.Type.Elem()}}
}

// place names the scalar at the region's offset.
func (r region) place(q query) Place {
	q.indexed = r.indexed
	p := Place{Expr: r.expr, Field: q.find(r.typ, r.offset)}
	element := int64(0)
	if r.pointer && p.Type == nil && r.typ != nil && r.typ.Size > 0 {
		within := (r.offset%r.typ.Size + r.typ.Size) % r.typ.Size
		element, p.Field = (r.offset-within)/r.typ.Size, q.find(r.typ, within)
	}
	p.Exact = q.fits(p.Field)
	switch {
	case !r.pointer:
		p.Expr += p.Path
	case element != 0 || r.indexed && r.typ != nil && !strings.Contains(p.Path, "["):
		p.Expr += q.subscripts(nil, element) + p.Path
	case strings.HasPrefix(p.Path, "."):
		p.Expr += "->" + p.Path[1:]
	case p.Path != "":
		p.Expr = "(*" + r.expr + ")" + p.Path
	case r.offset == 0:
		p.Expr = "*" + r.expr
	default:
		p.Expr = "*(" + r.expr + "+" + strconv.FormatInt(r.offset, 10) + ")"
	}
	return p
}
