package analysis

import (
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

// Conflicts returns the witnesses of all sites and accesses, and the other conflicts that need no copy,
// merge or fold.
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
