package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// witness returns the public form of a conflict. The lock must be held.
func (r *Result) witness(c *dsgraph.Conflict) *Conflict {
	w := r.witnesses[c]
	if w == nil {
		use := func(u dsgraph.Use) Use { return Use{ir.ID(u.At), u.Type, int64(u.Offset), int64(u.Size)} }
		w = &Conflict{A: use(c.A), B: use(c.B), Beyond: c.Beyond, Via: c.Via, Join: ir.ID(c.Join), Site: ir.NoID}
		r.witnesses[c] = w
	}
	return w
}

// placeWitnesses lists the conflicts, each with a site from where it arose, or else from the callers.
func (r *Result) placeWitnesses() {
	first := map[*dsgraph.Sites]ir.ID{}
	for c := range r.graphs {
		for _, found := range c.graph.Conflicts() {
			if found.Via >= ViaCopy && r.witnesses[found.Conflict] == nil {
				continue
			}
			w := r.witness(found.Conflict)
			r.conflicts = append(r.conflicts, w)
			if w.Site = r.firstSite(found.Sites, first); w.Site == ir.NoID {
				w.Site = r.firstSite(homeOf(c.graph, dsgraph.Place{Node: found.Node}).context().Sites, first)
			}
		}
	}
}

func (r *Result) firstSite(sites *dsgraph.Sites, known map[*dsgraph.Sites]ir.ID) ir.ID {
	if sites == nil {
		return ir.NoID
	}
	id, ok := known[sites]
	if ok {
		return id
	}
	if left, right, member := sites.Parts(); left != nil {
		if id = r.firstSite(left, known); id == ir.NoID {
			id = r.firstSite(right, known)
		}
	} else if id = ir.ID(member); r.Site(id) == nil {
		id = ir.NoID
	}
	known[sites] = id
	return id
}

// judgeLiterals gives each literal the faults of all its nodes.
func (r *Result) judgeLiterals() {
	conflicted, escaped := map[*dsgraph.Sites]bool{}, map[*dsgraph.Sites]bool{}
	for c := range r.graphs {
		for id := range dsgraph.NodeID(c.graph.Len()) {
			sites := c.graph.Node(id).Sites
			if !sites.Has(literalSite) || homeOf(c.graph, dsgraph.Place{Node: id}).g != c.graph {
				continue
			}
			s := r.status(c.graph.Status(id, dsgraph.Everything))
			add := func(seen map[*dsgraph.Sites]bool, s Status) {
				if s != (Status{}) {
					eachOfKind(sites, literalSite, seen, func(id ir.ID) { r.literals[id] = r.literals[id].or(s) })
				}
			}
			add(conflicted, Status{Conflict: s.Conflict})
			add(escaped, Status{Cause: s.Cause})
		}
	}
}

// or returns the worse of two statuses, part by part.
func (s Status) or(t Status) Status {
	if s.Conflict == nil || t.Conflict != nil && t.Conflict.Via < s.Conflict.Via {
		s.Conflict = t.Conflict
	}
	s.Cause = cmp.Or(s.Cause, t.Cause)
	return s
}

// taint returns the status that a set gets from its literals. The lock must be held.
func (r *Result) taint(sites *dsgraph.Sites) Status {
	if !sites.Has(literalSite) {
		return Status{}
	}
	left, right, member := sites.Parts()
	if left == nil {
		return r.literals[ir.ID(member)]
	}
	s, ok := r.tainted[sites]
	if !ok {
		if s = r.taint(left); s.Conflict == nil {
			s = s.or(r.taint(right))
		}
		r.tainted[sites] = s
	}
	return s
}

// status returns the public form of a conflict and a cause. The lock must be held.
func (r *Result) status(conflict *dsgraph.Conflict, why dsgraph.Cause) (s Status) {
	if conflict != nil {
		s.Conflict = r.witness(conflict)
	}
	if why.Kind == dsgraph.NoCause {
		return s
	}
	if s.Cause = r.causes[why]; s.Cause == nil {
		s.Cause = r.explainCause(why)
		r.causes[why] = s.Cause
	}
	return s
}

func (r *Result) explainCause(why dsgraph.Cause) *Cause {
	c := &Cause{Kind: CauseKind(why.Kind - dsgraph.FirstCause), At: ir.ID(why.At), Callee: ir.NoID}
	switch why.Kind {
	case dsgraph.Exposed:
		c.Kind = Exposed
	case dsgraph.Forged:
		c.Kind = Forged
	}
	if c.Kind == UnseenCall || c.Kind == Library || c.Kind == Exported {
		if f, in := r.m.Instr(c.At); f == nil {
			c.Callee = c.At
		} else if in.Op.IsCall() {
			c.Callee = r.callee(f.Callee(in))
		}
	}
	return c
}

// statusOf returns the status of size bytes at a place. The lock must be held.
func (r *Result) statusOf(h home, size int32) Status {
	s := r.status(h.g.Status(h.Node, dsgraph.Span{Offsets: h.Offsets, Size: size}))
	if s == (Status{}) {
		return r.taint(h.context().Sites)
	}
	return s
}

// judge gives each access and site its status.
func (r *Result) judge() {
	accesses, sites := 0, len(r.symbols)
	for fn := range r.bodies {
		accesses, sites = accesses+len(fn.accesses), sites+len(fn.sites)
	}
	r.accesses, r.sites = make([]Access, 0, accesses), make([]Site, 0, sites)
	for id := range r.m.Globals {
		if g := &r.m.Globals[id]; g.Kind == ir.Variable && g.Defined && !isIntrinsic(g) {
			s := Site{At: ir.ID(id), Class: Global, Size: r.m.Type(g.Type).Size}
			if r.homes[id].Node != 0 {
				r.judgeSite(&s, home{r.top.graph, r.homes[id].Place(dsgraph.Offsets{})})
			} else {
				s.Status, s.Array = r.literals[s.At], true
				s.Escapes = s.Cause != nil
			}
			r.sites = append(r.sites, s)
		}
	}
	decided := map[ir.ID]allocating{}
	for fn := range r.bodies {
		r.judgeFunction(fn, decided)
	}
	slices.SortStableFunc(r.sites, func(a, b Site) int { return int(a.At - b.At) })
	slices.SortStableFunc(r.accesses, func(a, b Access) int { return int(a.At - b.At) })
}

func (r *Result) judgeFunction(fn *function, decided map[ir.ID]allocating) {
	g, first := fn.component.graph, len(r.accesses)
	for i, a := range fn.accesses {
		judged := Access{At: a.at, Direct: a.direct}
		for _, t := range fn.touches(i) {
			judged.Status = judged.or(r.statusOf(homeOf(g, dsgraph.Place{Node: t.node, Offsets: t.Offsets}), t.Size))
		}
		r.accesses = append(r.accesses, judged)
	}
	accesses, statuses := r.accesses[first:], make([]Status, len(fn.sites))
	byClass := map[*int32]Status{}
	for i, s := range fn.sites {
		judged := Site{At: s.at, Class: s.class, Size: s.size, Variable: s.cell.Node == 0}
		if s.proposed {
			verdict := r.confirm(s.at, decided)
			if judged.Wrapper = verdict == wraps; verdict == borrows {
				continue
			}
		}
		if len(s.loads) > 0 {
			status, ok := byClass[&s.loads[0]]
			for k := 0; !ok && k < len(s.loads); k++ {
				at, _ := fn.accessIndex(fn.body.First + ir.ID(s.loads[k]))
				status = status.or(accesses[at].Status)
			}
			judged.Status, statuses[i], byClass[&s.loads[0]] = status, status, status
		} else if !judged.Variable {
			h := homeOf(g, s.cell.Place(dsgraph.Offsets{}))
			r.judgeSite(&judged, h)
			judged.Outlives = s.class == Stack && (judged.Escapes || g.Retained(s.cell.Node) || h.context().Flags&dsgraph.Stored != 0)
		}
		if last := len(r.sites) - 1; last >= 0 && r.sites[last].At == s.at {
			r.sites[last].add(judged)
		} else {
			r.sites = append(r.sites, judged)
		}
	}
	for i, a := range fn.accesses {
		if a.variable >= 0 {
			accesses[i].Status = statuses[a.variable]
		}
	}
}

// add joins the facts of another object that the same call allocates.
func (s *Site) add(t Site) {
	s.Status, s.Escapes, s.Array = s.or(t.Status), s.Escapes || t.Escapes, s.Array || t.Array
	if s.Size != t.Size {
		s.Size = -1
	}
}

func (r *Result) judgeSite(s *Site, h home) {
	ctx := h.context()
	s.Status = r.status(h.g.Status(h.Node, dsgraph.Everything))
	s.Escapes = ctx.Cause.Kind != dsgraph.NoCause || ctx.Flags&dsgraph.Handed != 0 && s.Cause != nil
	s.Array = ctx.Flags&Array != 0
}
