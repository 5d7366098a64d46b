package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// The limits on the clones that calls through pointers get. Past them, calls share one.
const (
	maxClones    = 4096 // calls through one node, times their targets
	maxTargets   = 48   // of a call that gets clones of its own
	maxInstances = 24   // of one instruction that the globals graph's own clones bring in
)

type pendingCall struct {
	dsgraph.Call
	applied map[ir.ID]bool
	sites   *dsgraph.Sites // of its target, when that was last looked at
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
