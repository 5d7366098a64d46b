package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A Step is one line of an explanation.
type Step struct {
	Kind StepKind
	At   ir.ID
}

// StepKind says what the instruction of a [Step] does.
type StepKind uint8

// The kinds of step.
const (
	Allocated StepKind = iota // it is the site of an object
	Passed                    // it is a call that takes or returns the pointer
	Merged                    // it makes two pointers one
	Indexed                   // it makes the offsets in the object uncertain
	Used                      // it gives the bytes a type
	Escaped                   // it hands the object to unseen code
)

// An explanation is steps, each at most once.
type explanation []Step

// add appends a step of some kind for each instruction. It skips NoID.
func (e *explanation) add(kind StepKind, instructions ...ir.ID) {
	for _, at := range instructions {
		if step := (Step{kind, at}); at != ir.NoID && !slices.Contains(*e, step) {
			*e = append(*e, step)
		}
	}
}

// ExplainAlias returns the chain of instructions that may make p and q point into one object.
func (r *Result) ExplainAlias(p, q Pointer) []Step {
	meeting, ok := r.meet(p, q, false)
	if !ok {
		return nil
	}
	var steps explanation
	shared := commonIDs(p.Objects().Sites, q.Objects().Sites)
	if i := slices.IndexFunc(shared, func(id ir.ID) bool { return r.Site(id) != nil }); i >= 0 {
		steps.add(Allocated, shared[i])
	}
	steps.add(Passed, meeting.Calls...)
	steps.add(Merged, meeting.MergedAt)
	return steps
}

// joiningSteps says what the instruction does that brought the uses of a conflict together.
var joiningSteps = map[Via]StepKind{ViaPointer: Merged, ViaCall: Passed, ViaCopy: Merged, ViaMerge: Merged, ViaFold: Indexed}

// Explain returns the chain of instructions from a site to its status, or to its folding.
func (r *Result) Explain(at ir.ID) []Step {
	site := r.Site(at)
	if site == nil {
		return nil
	}
	steps := explanation{{Allocated, at}}
	conflict := site.Conflict
	climbs := r.solution.Ascend(r.pointerTo(at).homes...)
	if i := slices.IndexFunc(climbs, func(c solve.Climb) bool { return r.arisesIn(c.Home, site.Status) }); i >= 0 {
		steps.add(Passed, solve.CallsTo(climbs, i)...)
		if node := climbs[i].Own(); node.Period != 0 && (conflict == nil || conflict.Via == ViaFold) {
			steps.add(Indexed, ir.ID(node.FoldedAt))
		}
	}
	if conflict != nil {
		steps.add(joiningSteps[conflict.Via], conflict.Join)
		steps.add(Used, conflict.A.At, conflict.B.At)
	} else if site.Cause != nil {
		steps.add(Escaped, site.Cause.At)
	}
	return steps
}

// arisesIn reports whether a node has a status of its own, and does not inherit it from a caller.
// For safe memory it reports whether the node has a period, which is all that there is to explain.
func (r *Result) arisesIn(h solve.Home, status Status) bool {
	switch {
	case status.Conflict != nil:
		r.lock.Lock()
		defer r.lock.Unlock()
		return h.Graph.HasConflict(h.Node, func(c *dsgraph.Conflict) bool { return r.statuses.conflicts[c] == status.Conflict })
	case status.Cause != nil:
		return h.Own().Escaped()
	default:
		return h.Own().Period != 0
	}
}
