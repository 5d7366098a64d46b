package analysis

import (
	"context"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// The limits on the clones that calls through pointers get. Past them, calls share one.
const (
	maxClones    = 4096 // calls through one node, times their targets
	maxTargets   = 48   // of a call that gets clones of its own
	maxInstances = 24   // of one instruction that the globals graph's own clones bring in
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

type pendingCall struct {
	dsgraph.Call
	applied map[ir.ID]bool
	sites   *dsgraph.Sites // of its target, when that was last looked at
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

// takeCalls takes over the calls that were added to the graph. Those from its own clones could
// bring in more without end, so only some of each instruction stay apart.
func (l *linker) takeCalls(cloned bool) {
	for _, call := range l.g.TakeCalls() {
		c := &pendingCall{Call: call}
		if earlier := l.born[call.At]; cloned && len(earlier) >= maxInstances {
			l.g.Unify(earlier[0].Target, c.Target)
			if l.fuse(earlier[0], c) {
				continue
			}
			earlier[0] = c
		} else if cloned {
			l.born[call.At] = append(earlier, c)
		}
		l.pending = append(l.pending, c)
	}
}

// fuse makes the cells of two calls one. It reports whether the first then has all that the second
// has; if not, the second has all that the first has.
func (l *linker) fuse(c, d *pendingCall) (covered bool) {
	covered = true
	both := func(own []dsgraph.Cell, other *[]dsgraph.Cell) {
		for i := range max(len(own), len(*other)) {
			if i == len(*other) {
				*other = append(*other, dsgraph.Cell{})
			}
			if i >= len(own) || own[i].Node == 0 {
				covered = covered && (*other)[i].Node == 0
			} else {
				(*other)[i] = l.join(own[i], (*other)[i])
			}
		}
	}
	l.g.At = d.At
	both(c.Results, &d.Results)
	both(c.Params, &d.Params)
	return covered
}

func (l *linker) findEscapees(g *dsgraph.Graph) {
	for id := range dsgraph.NodeID(g.Len()) {
		if n := g.Node(id); n.Escaped() && n.Sites.Has(codeSite) {
			eachOfKind(n.Sites, codeSite, l.seen, func(fn ir.ID) { l.escaping = append(l.escaping, escapee{fn, n.Cause}) })
		}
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

// round resolves what can be resolved, and reports whether that changed anything.
func (l *linker) round() bool {
	l.g.Solve()
	before, changed := len(l.top.made), false
	l.findEscapees(l.g)
	for done := 0; done < len(l.pending) || len(l.escaping) > 0; {
		l.callEscapees()
		calls := l.pending[done:]
		l.pending = l.pending[:done:done]
		kept, progress := l.resolve(calls)
		born := l.pending[done:]
		l.pending = append(append(l.pending[:done:done], kept...), born...)
		done, changed = done+len(kept), changed || progress
	}
	return changed || len(l.top.made) > before
}

// callEscapees calls the functions that unseen code has the address of.
func (l *linker) callEscapees() {
	for len(l.escaping) > 0 {
		e := l.escaping[0]
		l.escaping = l.escaping[1:]
		fn := l.bodyOf(e.id)
		if l.escaped[e.id] && !isMain(&l.m.Globals[e.id]) {
			continue
		}
		if l.escaped[e.id] = true; fn != nil {
			s := dsgraph.Signature{Results: make([]dsgraph.Cell, len(fn.summary.Results)), Params: make([]dsgraph.Cell, len(fn.summary.Params))}
			l.escapeAll(&s, e.why)
			s.Params = append(s.Params, s.Rest)
			l.apply(e.id, ir.NoID, s)
		}
	}
}

// resolve applies the targets of some calls. It returns those that may get more.
func (l *linker) resolve(calls []*pendingCall) (kept []*pendingCall, changed bool) {
	groups := map[dsgraph.NodeID][]*pendingCall{}
	var order []dsgraph.NodeID
	for _, c := range calls {
		id := l.g.Find(c.Target).Node
		if groups[id] == nil {
			order = append(order, id)
		}
		groups[id] = append(groups[id], c)
	}
	for _, id := range order {
		group, n := groups[id], l.g.Node(l.g.Find(dsgraph.Cell{Node: id}).Node)
		sites, why := n.Sites, n.Cause
		if n.Escaped() {
			for _, c := range group {
				l.escapeAll(&c.Signature, why)
			}
			changed = true
			continue
		}
		var targets []ir.ID
		for _, c := range group {
			if c.sites != sites && targets == nil {
				eachOfKind(sites, codeSite, map[*dsgraph.Sites]bool{}, func(fn ir.ID) { targets = append(targets, fn) })
			}
		}
		if len(group) > 1 && len(targets) > 0 {
			size := len(group)
			group = l.thin(group, len(targets))
			changed = changed || len(group) < size
		}
		for _, c := range group {
			l.applyAll(c, targets)
			c.sites = sites
		}
		kept = append(kept, group...)
	}
	return kept, changed
}

// thin drops the calls that equal another, and fuses them all if they would still need too many clones.
func (l *linker) thin(group []*pendingCall, targets int) []*pendingCall {
	group = dsgraph.Distinct(l.g, group, func(c **pendingCall) *dsgraph.Call { return &(*c).Call })
	if targets <= maxTargets && len(group)*targets <= maxClones {
		return group
	}
	hub := group[0]
	for _, c := range group[1:] {
		if !l.fuse(hub, c) {
			hub, c.applied = c, nil
		}
	}
	return []*pendingCall{hub}
}

func (l *linker) applyAll(c *pendingCall, targets []ir.ID) {
	for _, id := range targets {
		if c.applied == nil {
			c.applied = map[ir.ID]bool{}
		}
		if !c.applied[id] {
			c.applied[id] = true
			l.apply(id, ir.ID(c.At), c.Signature)
		}
	}
}
