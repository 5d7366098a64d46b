package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A Result is what an analysis found. It may be used from many goroutines. Callers must not change
// the slices and structures that it returns.
type Result struct {
	*program
	top        *component
	components []*component
	byGraph    map[*dsgraph.Graph]*component
	escaped    []bool
	homes      []dsgraph.Cell // of the symbols in the globals graph

	sites     []Site
	accesses  []Access
	calls     []Call
	callbacks map[ir.ID]Call
	conflicts []*Conflict
	witnesses map[*dsgraph.Conflict]*Conflict
	literals  map[ir.ID]Status // those that are not safe
	builders  sync.Pool

	lock    sync.Mutex // guards what follows
	causes  map[dsgraph.Cause]*Cause
	tainted map[*dsgraph.Sites]Status
	sets    objectSets
}

func newResult(p *program, l *linked) *Result {
	r := &Result{
		program: p, top: l.top, components: l.components, byGraph: map[*dsgraph.Graph]*component{l.top.graph: l.top},
		escaped: l.escaped, homes: l.homes, callbacks: map[ir.ID]Call{},
		witnesses: map[*dsgraph.Conflict]*Conflict{}, literals: map[ir.ID]Status{}, causes: map[dsgraph.Cause]*Cause{},
		tainted: map[*dsgraph.Sites]Status{},
	}
	r.builders.New = func() any { return newBuilder(r.program) }
	for _, c := range r.components {
		r.byGraph[c.graph] = c
	}
	r.findCalls()
	r.findWitnesses()
	r.judgeLiterals()
	r.judge()
	r.placeWitnesses()
	return r
}

// bodies yields the functions that have one, in order.
func (p *program) bodies(yield func(*function) bool) {
	for i := range p.symbols {
		if fn := p.symbols[i].function; fn != nil && !yield(fn) {
			return
		}
	}
}

// graphs yields the globals graph and then that of each component.
func (r *Result) graphs(yield func(*component) bool) {
	for i := -1; i < len(r.components); i++ {
		if i < 0 && !yield(r.top) || i >= 0 && !yield(r.components[i]) {
			return
		}
	}
}

func (r *Result) findCalls() {
	known := map[*dsgraph.Sites][]ir.ID{}
	for fn := range r.bodies {
		for _, t := range fn.targets {
			call := Call{At: t.at}
			if t.node != 0 {
				ctx := homeOf(fn.component.graph, dsgraph.Place{Node: t.node}).context()
				callees, ok := known[ctx.Sites]
				if !ok {
					eachOfKind(ctx.Sites, codeSite, map[*dsgraph.Sites]bool{}, func(id ir.ID) { callees = append(callees, id) })
					slices.Sort(callees)
					known[ctx.Sites] = callees
				}
				call.Callees, call.External = callees, ctx.Cause.Kind != dsgraph.NoCause
			}
			switch last := len(r.calls) - 1; {
			case t.callback:
				r.callbacks[t.at] = call.with(r.callbacks[t.at])
			case last >= 0 && r.calls[last].At == t.at:
				r.calls[last] = call.with(r.calls[last])
			default:
				r.calls = append(r.calls, call)
			}
		}
	}
	slices.SortStableFunc(r.calls, func(a, b Call) int { return int(a.At - b.At) })
}

// with returns c with the callees of d too.
func (c Call) with(d Call) Call {
	if c.External = c.External || d.External; len(d.Callees) > 0 {
		c.Callees = slices.Concat(c.Callees, d.Callees)
		slices.Sort(c.Callees)
		c.Callees = slices.Compact(c.Callees)
	}
	return c
}

func (r *Result) findWitnesses() {
	for c := range r.graphs {
		for _, found := range c.graph.Conflicts() {
			r.conflicts = append(r.conflicts, r.witness(found.Conflict))
		}
	}
}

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

// placeWitnesses gives each conflict a site: one from where it arose, or else from the callers.
func (r *Result) placeWitnesses() {
	first := map[*dsgraph.Sites]ir.ID{}
	for c := range r.graphs {
		for _, found := range c.graph.Conflicts() {
			w := r.witnesses[found.Conflict]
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
	g, first, start := fn.component.graph, len(r.accesses), int32(0)
	for _, a := range fn.accesses {
		judged := Access{At: a.at, Direct: a.direct}
		for _, t := range fn.spans[start:a.end] {
			judged.Status = judged.or(r.statusOf(homeOf(g, dsgraph.Place{Node: t.node, Offsets: t.Offsets}), t.Size))
		}
		r.accesses, start = append(r.accesses, judged), a.end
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

func (fn *function) accessIndex(at ir.ID) (int, bool) {
	return slices.BinarySearchFunc(fn.accesses, at, func(a access, at ir.ID) int { return int(a.at - at) })
}

// Module returns what was analysed.
func (r *Result) Module() *ir.Module { return r.m }

// Models returns the table that was used.
func (r *Result) Models() *model.Table { return r.options.Models }

// Closed reports whether outside code is taken to touch only what it is handed.
func (r *Result) Closed() bool { return r.closed }

// Merged lists the functions whose calling contexts were merged, because they reach too much to clone.
func (r *Result) Merged() (ids []ir.ID) {
	for fn := range r.bodies {
		if fn.summary != nil && fn.summary.Merged {
			ids = append(ids, fn.id)
		}
	}
	return ids
}

// Sites are in ID order.
func (r *Result) Sites() []Site { return r.sites }

// Site returns the site at an ID, or nil.
func (r *Result) Site(at ir.ID) *Site {
	if i, ok := slices.BinarySearchFunc(r.sites, at, func(s Site, at ir.ID) int { return int(s.At - at) }); ok {
		return &r.sites[i]
	}
	return nil
}

// Accesses are in ID order.
func (r *Result) Accesses() []Access { return r.accesses }

// Conflicts returns every recorded conflict, also those that are no status's witness.
func (r *Result) Conflicts() []*Conflict { return r.conflicts }

// Calls returns the indirect calls in ID order.
func (r *Result) Calls() []Call { return r.calls }

// Callees returns the functions that any call may run: the direct one, the targets of an indirect
// one, and the callbacks of a modelled one.
func (r *Result) Callees(at ir.ID) Call {
	if i, ok := slices.BinarySearchFunc(r.calls, at, func(c Call, at ir.ID) int { return int(c.At - at) }); ok {
		return r.calls[i]
	}
	call := Call{At: at}
	if f, in := r.m.Instr(at); f != nil && in.Op.IsCall() {
		if id := r.callee(f.Callee(in)); id != ir.NoID {
			call.Callees = []ir.ID{id}
		}
	}
	return call.with(r.callbacks[at])
}

// Reached reports whether an entry point or unseen code may call a function.
func (r *Result) Reached(fn ir.ID) bool {
	f := r.symbols[fn].function
	return f == nil || f.component.reached
}

// Escaped reports whether unseen code may call a function.
func (r *Result) Escaped(fn ir.ID) bool { return r.escaped[fn] }

// Check returns an error if a graph breaks its invariants, which is a fault in dsa. It is slow.
func (r *Result) Check() error {
	for c := range r.graphs {
		if err := c.graph.Check(); err != nil && c == r.top {
			return fmt.Errorf("the globals graph: %w", err)
		} else if err != nil {
			return fmt.Errorf("the graph of %s: %w", r.m.Globals[c.functions[0].id].Name, err)
		}
	}
	return nil
}
