package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A pendingCall is a call through a pointer that has arrived in the globals graph. Its pointer may
// still get more targets.
type pendingCall struct {
	dsgraph.Call
	applied map[ir.ID]bool // the targets that were cloned for it
	sites   *dsgraph.Sites // those of its pointer, when that was last looked at
}

// takeCalls takes over the calls that were published.
func (l *linker) takeCalls() {
	for _, call := range l.graph.TakeCalls() {
		l.pending = append(l.pending, &pendingCall{Call: call})
	}
}

// takeClonedCalls takes over the calls that a clone in the globals graph brought in. Resolving them
// makes more clones, so only a few calls of each instruction stay apart.
func (l *linker) takeClonedCalls() {
	for _, call := range l.graph.TakeCalls() {
		taken := &pendingCall{Call: call}
		earlier := l.cloned[call.At]
		if len(earlier) < max(l.options.Limits.Instances, 1) {
			l.cloned[call.At] = append(earlier, taken)
			l.pending = append(l.pending, taken)
			continue
		}
		l.graph.Unify(earlier[0].Target, taken.Target)
		if fused := l.fuse(earlier[0], taken); fused == taken {
			earlier[0] = taken
			l.pending = append(l.pending, taken)
		}
	}
}

// fuse unifies the arguments and results of two calls, and returns the one that now stands for both.
//
// That is old, whose targets may have been cloned already, unless the other call has a cell where
// old has none. Then the other call gets all cells of old, and its targets must be cloned anew.
func (l *linker) fuse(old, other *pendingCall) *pendingCall {
	l.graph.SetOrigin(other.At)
	oldHasAll := true
	merge := func(oldCells, cells []dsgraph.Cell) []dsgraph.Cell {
		for len(cells) < len(oldCells) {
			cells = append(cells, dsgraph.Cell{})
		}
		for i := range cells {
			if i < len(oldCells) && oldCells[i].Node != 0 {
				cells[i] = join(&l.graph.Builder, oldCells[i], cells[i])
			} else if cells[i].Node != 0 {
				oldHasAll = false
			}
		}
		return cells
	}
	other.Results = merge(old.Results, other.Results)
	other.Params = merge(old.Params, other.Params)
	if oldHasAll {
		return old
	}
	other.applied = nil
	return other
}

// round resolves every pending call once, and those that this brings in. It reports whether
// anything changed, so that a pointer may have got more targets.
func (l *linker) round() (changed bool) {
	l.graph.Solve()
	clonesBefore := len(l.Globals.Clones)
	l.findEscapees(l.graph.EscapedSites())
	var resolved []*pendingCall
	for len(l.pending) > 0 || len(l.escapees) > 0 {
		l.callEscapees()
		batch := l.pending
		l.pending = nil
		for _, group := range l.groupByTarget(batch) {
			kept := l.resolve(group)
			changed = changed || len(kept) < len(group)
			resolved = append(resolved, kept...)
		}
	}
	l.pending = resolved
	return changed || len(l.Globals.Clones) > clonesBefore
}

// groupByTarget puts the calls through each node together, in the order of their first.
func (l *linker) groupByTarget(calls []*pendingCall) (groups [][]*pendingCall) {
	indices := map[dsgraph.NodeID]int{}
	for _, call := range calls {
		node := l.graph.Find(call.Target).Node
		i, ok := indices[node]
		if !ok {
			i = len(groups)
			indices[node] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], call)
	}
	return groups
}

// resolve clones the targets of the calls through one node. It returns the calls that may get more.
func (l *linker) resolve(group []*pendingCall) []*pendingCall {
	node := l.graph.Node(group[0].Target.Node)
	sites, cause := node.Sites, node.Cause
	if node.Escaped() { // unseen code may run, and the functions in the node are escapees
		for _, call := range group {
			l.escapeAll(call.Signature, cause)
		}
		return nil
	}
	if !slices.ContainsFunc(group, func(call *pendingCall) bool { return call.sites != sites }) {
		return group
	}
	targets := slices.Collect(FunctionsIn(sites))
	if len(group) > 1 && len(targets) > 0 {
		group = l.thin(group, len(targets))
	}
	for _, call := range group {
		l.applyTargets(call, targets)
		call.sites = sites
	}
	return group
}

// thin drops the calls that equal another, and fuses them all if they would still need too many clones.
func (l *linker) thin(group []*pendingCall, targets int) []*pendingCall {
	group = dsgraph.Distinct(&l.graph.Builder, group, func(call **pendingCall) *dsgraph.Call { return &(*call).Call })
	limits := &l.options.Limits
	if targets <= limits.Targets && len(group)*targets <= limits.Clones {
		return group
	}
	fused := group[0]
	for _, call := range group[1:] {
		fused = l.fuse(fused, call)
	}
	return []*pendingCall{fused}
}

func (l *linker) applyTargets(call *pendingCall, targets []ir.ID) {
	for _, id := range targets {
		if call.applied[id] {
			continue
		}
		if call.applied == nil {
			call.applied = map[ir.ID]bool{}
		}
		call.applied[id] = true
		l.apply(id, ir.ID(call.At), call.Signature)
	}
}
