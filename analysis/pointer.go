package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A Pointer is where a value may point, in all contexts of its function. The zero Pointer is null.
type Pointer struct {
	r      *Result
	homes  []home
	direct []direct
	forged bool // it may be any address that escapes
}

// A direct is an address in an object without a node of its own: a variable, a literal or a function.
type direct struct {
	id ir.ID
	dsgraph.Offsets
}

// Pointer returns where v, an operand in the function fn (NoID for a global), may point. Any
// pointer-typed value works, and a pointer-sized integer that the analysis followed.
func (r *Result) Pointer(fn ir.ID, v ir.Value) Pointer {
	p := Pointer{r: r}
	switch v.Kind {
	case ir.InstrValue, ir.ParamValue:
		f := r.symbols[fn].function
		if at := f.body.First + ir.ID(v.N); v.Kind == ir.InstrValue && f.body.Instrs[v.N].Op == ir.OpAlloca && r.Site(at).Variable {
			p.direct = []direct{{id: at}}
		} else {
			p.addValue(f, index(f.body, v))
		}
	case ir.GlobalValue, ir.ConstValue:
		p.addConstant(v)
	default:
	}
	return p
}

func (p *Pointer) addValue(fn *function, i int32) {
	for _, place := range fn.places[fn.starts[i]:fn.starts[i+1]] {
		if place.Node == computed {
			p.forged = true
		} else {
			p.homes = append(p.homes, homeOf(fn.component.graph, place))
		}
	}
}

func (p *Pointer) addConstant(v ir.Value) {
	b := p.r.builders.Get().(*builder)
	defer p.r.builders.Put(b)
	b.g.Reset()
	b.begin(&function{id: ir.NoID})
	var refs []ref
	if v.Kind == ir.GlobalValue {
		refs = b.refs(v, 0)
	} else {
		refs = b.appendAll(nil, v)
	}
	for _, r := range refs {
		switch root := b.rootOf(r.node); {
		case root.Kind != ir.GlobalValue:
			p.forged = true
		case p.r.homes[root.N].Node == 0:
			p.direct = append(p.direct, direct{ir.ID(root.N), r.place().Offsets})
		default:
			p.homes = append(p.homes, home{p.r.top.graph, p.r.homes[root.N].Place(r.place().Offsets)})
		}
	}
}

// Objects returns the objects that p may point into. Equal sets are one pointer.
func (p Pointer) Objects() *Objects {
	if p.r == nil {
		return &Objects{}
	}
	p.r.lock.Lock()
	defer p.r.lock.Unlock()
	o := p.r.list(nil)
	for _, d := range p.direct {
		o = p.r.sets.union(o, p.r.sets.intern([]ir.ID{d.id}, false))
	}
	for _, h := range p.homes {
		o = p.r.sets.union(o, p.r.objectsOf(h))
		if above, ok := p.r.projected(h); ok {
			o = p.r.sets.union(o, p.r.objectsOf(above))
		}
	}
	if p.forged {
		o = p.r.sets.union(o, p.r.sets.outside)
	}
	return o
}

// Status returns the worst status of those objects, in the contexts where p points to them.
func (p Pointer) Status() Status {
	var whole []home
	for _, h := range p.homes {
		whole = append(whole, home{h.g, dsgraph.Place{Node: h.Node, Offsets: dsgraph.Anywhere}})
	}
	p.homes = whole
	s := p.StatusOf(1)
	// A window has the status of its own bytes, and its parent may be out of reach.
	for i := 0; s == (Status{}) && i < len(whole); i++ {
		if whole[i].context().Flags&dsgraph.Partial != 0 {
			for _, id := range p.Objects().Sites {
				if site := p.r.Site(id); site != nil {
					s = s.or(site.Status)
				}
			}
			break
		}
	}
	return s
}

// StatusOf returns the status of size bytes at p; a negative size means to the end.
func (p Pointer) StatusOf(size int64) (s Status) {
	if p.r == nil {
		return s
	}
	if size < 0 {
		size = dsgraph.Far
	}
	p.r.lock.Lock()
	defer p.r.lock.Unlock()
	for _, h := range p.homes {
		s = s.or(p.r.statusOf(h, dsgraph.Size(max(size, 1))))
	}
	for _, d := range p.direct {
		if site := p.r.Site(d.id); site != nil {
			s = s.or(site.Status)
		}
	}
	if p.forged {
		s = s.or(p.r.status(nil, cause(Forged, ir.NoID)))
	}
	return s
}

// Flags returns the flags of the nodes.
func (p Pointer) Flags() (flags Flags) {
	for _, h := range p.homes {
		flags |= flagsOf(h.context().Flags, h.context().Cause)
	}
	for _, d := range p.direct {
		if int(d.id) < len(p.r.symbols) {
			flags |= InGlobal
		} else {
			flags |= OnStack | Read | Modified
		}
	}
	if p.forged {
		flags |= flagsOf(IntToPtr, cause(Forged, ir.NoID))
	}
	return flags
}

func flagsOf(flags Flags, why dsgraph.Cause) Flags {
	if flags &= PtrToInt<<1 - 1; why.Kind != dsgraph.NoCause {
		flags |= External | Incomplete | Unknown
	}
	return flags
}

// Offset returns p + n.
func (p Pointer) Offset(n int64) Pointer {
	p.homes, p.direct = slices.Clone(p.homes), slices.Clone(p.direct)
	for i := range p.homes {
		p.homes[i].Offsets = p.homes[i].Add(dsgraph.At(n))
	}
	for i := range p.direct {
		p.direct[i].Offsets = p.direct[i].Add(dsgraph.At(n))
	}
	return p
}

// Load returns where the pointer that is stored at p may point.
func (p Pointer) Load() Pointer {
	q := Pointer{r: p.r, forged: p.forged}
	if p.r == nil {
		return q
	}
	for _, d := range p.direct {
		if body, _ := p.r.m.Instr(d.id); body != nil {
			q.addValue(p.r.symbols[body.ID].function, int32(d.id-body.First))
		}
	}
	seen := map[home]bool{}
	// follow reports whether h has a link that all callers' links were unified with.
	follow := func(h home) (complete bool) {
		q.forged = q.forged || h.node().Escaped()
		for s := range h.node().Overlapping(dsgraph.Span{Offsets: h.Offsets, Size: int32(p.r.m.Layout.PointerSize)}) {
			q.forged = q.forged || s.Role&dsgraph.Forges != 0 && s.Link.Node == 0
			if to := homeOf(h.g, s.Link.Place(dsgraph.Offsets{})); s.Link.Node != 0 && !seen[to] {
				seen[to], q.homes = true, append(q.homes, to)
			}
			complete = complete || s.Role&dsgraph.Wants != 0 && h.Exact()
		}
		return complete
	}
	for _, h := range p.homes {
		if !follow(h) {
			for _, above := range p.r.ascend([]home{h}) {
				follow(above.home)
			}
		}
	}
	return q
}
