package analysis

import (
	"context"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A linker builds the globals graph: it publishes each component that is reached, and resolves the
// calls through pointers, which may reach more.
type linker struct {
	*builder
	linked
	spare    *builder // for stand-ins
	standIns map[ir.ID]*function

	pending  []*pendingCall
	born     map[dsgraph.Origin][]*pendingCall
	seen     map[*dsgraph.Sites]bool // the escaped sets whose functions are called from outside
	escaping []escapee
}

// linked is what a linker leaves.
type linked struct {
	top        *component     // stands for the globals graph
	components []*component   // with the stand-ins
	escaped    []bool         // by function
	homes      []dsgraph.Cell // of the symbols that have a node in the globals graph
}

type escapee struct {
	id  ir.ID
	why dsgraph.Cause
}

func (p *program) link(ctx context.Context, components []*component) (*linked, error) {
	l := &linker{
		builder: newBuilder(p), spare: newBuilder(p), standIns: map[ir.ID]*function{},
		born: map[dsgraph.Origin][]*pendingCall{}, seen: map[*dsgraph.Sites]bool{},
		linked: linked{&component{reached: true}, components, make([]bool, len(p.symbols)), make([]dsgraph.Cell, len(p.symbols))},
	}
	for id := range p.m.Globals {
		l.initialize(ir.ID(id))
	}
	for l.round() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	l.top.graph, l.moved = l.g.CloseGlobals()
	for i := range l.top.made {
		for j, pair := range l.top.made[i].pairs {
			l.top.made[i].pairs[j].Caller = pair.Caller.Moved(l.moved)
		}
	}
	for _, c := range l.components {
		if c.reached {
			c.graph.Rehome(l.top.graph, l.moved)
		}
	}
	for id := range l.homes {
		l.homes[id] = l.g.Anchored(dsgraph.Anchor{Index: int32(id)}).Moved(l.moved)
	}
	return new(l.linked), nil
}

// initialize adds what a symbol holds when the program starts, and what outside code does with it.
func (l *linker) initialize(id ir.ID) {
	g, s := &l.m.Globals[id], &l.symbols[id]
	if s.sites.Has(literalSite) || s.marker {
		return
	}
	if g.Body != nil {
		for _, v := range g.Body.Attached {
			l.begin(&function{id: id})
			l.escape(l.evaluateConstant(v), cause(Exported, id))
		}
	}
	if g.Kind == ir.Func && !isMain(g) && !l.exported(id) {
		return
	}
	l.begin(&function{id: id})
	own := l.globalRefs(id)
	switch {
	case isMain(g):
		l.start(id)
	case g.Kind == ir.Func:
	case g.Kind == ir.IFunc:
		l.callThrough(l.evaluateConstant(g.Init), dsgraph.Signature{Results: []dsgraph.Cell{l.cell(own)}}, true)
	case g.Kind == ir.Alias:
		l.g.Unify(l.cell(own), l.cell(l.evaluateConstant(g.Init)))
	case g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors":
		l.escapeEntries(g.Init, id)
	case g.Name == "llvm.used" || g.Name == "llvm.compiler.used":
		l.escape(l.evaluateConstant(g.Init), cause(Exported, id))
	case g.Defined && !isIntrinsic(g):
		l.need(g.Init, tracked)
		l.need(g.Init, spilled)
		l.write(g.Init, own, dsgraph.Offsets{}, true)
		l.finishNumbers()
	case s.model != nil:
		l.applyModel(s.model, []argument{{refs: own, isPointer: true}}, nil, nil)
	}
	if g.Kind == ir.Variable && !g.Defined && s.model == nil || l.exported(id) {
		l.escape(own, cause(Exported, id))
	}
	l.takeCalls(false)
}

func (b *builder) evaluateConstant(v ir.Value) []ref {
	b.need(v, tracked)
	b.finishNumbers()
	return b.appendAll(nil, v)
}

// escapeEntries has outside code call the functions in a list of constructors or destructors.
func (l *linker) escapeEntries(list ir.Value, at ir.ID) {
	entries, _ := l.expr(list)
	for _, entry := range entries.operands {
		if fields, _ := l.expr(entry); len(fields.operands) >= 2 {
			l.escape(l.evaluateConstant(fields.operands[1]), cause(Exported, at))
		}
	}
}

// start calls main with the arguments that its model gives it.
func (l *linker) start(id ir.ID) {
	t := l.m.Type(l.m.Globals[id].Type)
	s := dsgraph.Signature{Params: make([]dsgraph.Cell, len(t.Fields))}
	args := l.formals(&s, t)
	for _, c := range s.Params {
		l.g.Mark(c.Node, Unknown)
	}
	if entry, ok := l.options.Models.Lookup("main"); ok {
		l.applyModel(entry, args, nil, nil)
	}
	l.escaped[id] = true
	l.apply(id, ir.NoID, s)
}

// apply clones the summary of a function into the globals graph.
func (l *linker) apply(id, at ir.ID, call dsgraph.Signature) {
	fn := l.bodyOf(id)
	if fn == nil {
		if fn = l.standIns[id]; fn == nil {
			fn = &function{id: id, entry: true, component: &component{}}
			fn.component.functions, l.standIns[id], l.components = []*function{fn}, fn, append(l.components, fn.component)
			l.spare.summarize(fn.component)
		}
	}
	l.reach(fn.component)
	l.setAt(at)
	l.top.made = append(l.top.made, instance{at, l.top, fn.component, l.g.Apply(fn.summary, call, nil)})
	l.takeCalls(true)
}

// reach publishes a component after all that it calls.
func (l *linker) reach(c *component) {
	type visit struct {
		*component
		next int
	}
	if c.reached {
		return
	}
	c.reached = true
	for stack := []visit{{c, 0}}; len(stack) > 0; {
		v := &stack[len(stack)-1]
		if v.next < len(v.made) {
			callee := v.made[v.next].callee
			if v.next++; !callee.reached {
				callee.reached, stack = true, append(stack, visit{callee, 0})
			}
			continue
		}
		l.setAt(v.functions[0].id)
		l.g.Publish(v.graph)
		l.takeCalls(false)
		l.findEscapees(v.graph)
		stack = stack[:len(stack)-1]
	}
}

// eachOfKind visits the members of a kind in a set, but not those in the subsets that were seen.
func eachOfKind(sites *dsgraph.Sites, kind dsgraph.SiteKind, seen map[*dsgraph.Sites]bool, visit func(ir.ID)) {
	sites.Walk(func(s *dsgraph.Sites) bool {
		if !s.Has(kind) || seen[s] {
			return false
		}
		seen[s] = true
		return true
	}, func(at dsgraph.Origin) { visit(ir.ID(at)) })
}
