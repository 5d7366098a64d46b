package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// ExplainAlias returns the chain of instructions that may make p and q point into one object.
func (r *Result) ExplainAlias(p, q Pointer) []Step {
	for _, a := range p.homes {
		for _, b := range q.homes {
			steps, ok := r.meetHomes(a, b, false)
			if !ok {
				continue
			}
			others := q.Objects().Sites
			for _, id := range p.Objects().Sites {
				if _, shared := slices.BinarySearch(others, id); shared && r.Site(id) != nil {
					return slices.Insert(steps, 0, Step{Allocated, id})
				}
			}
			return steps
		}
	}
	return nil
}

// Explain returns the chain of instructions from a site to its status, or to its folding.
func (r *Result) Explain(at ir.ID) []Step {
	site := r.Site(at)
	if site == nil {
		return nil
	}
	steps := []Step{{Allocated, at}}
	add := func(kind StepKind, at ir.ID) {
		if step := (Step{kind, at}); at != ir.NoID && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	climbs := r.ascend(r.pointerTo(at).homes)
	r.lock.Lock()
	defer r.lock.Unlock()
	i := slices.IndexFunc(climbs, func(c climb) bool {
		switch n := c.node(); {
		case site.Conflict != nil:
			return n.Has(func(c *dsgraph.Conflict) bool { return r.witnesses[c] == site.Conflict })
		case site.Cause != nil:
			return n.Escaped()
		default:
			return n.Period != 0
		}
	})
	if i >= 0 {
		steps = append(steps, callsTo(climbs, i)...)
		if n := climbs[i].node(); n.Period != 0 && (site.Conflict == nil || site.Conflict.Via == ViaFold) {
			add(Indexed, ir.ID(n.FoldedAt))
		}
	}
	if c := site.Conflict; c != nil {
		add([...]StepKind{ViaPointer: Merged, ViaCall: Passed, ViaCopy: Merged, ViaMerge: Merged, ViaFold: Indexed}[c.Via], c.Join)
		add(Used, c.A.At)
		add(Used, c.B.At)
	} else if site.Cause != nil {
		add(Escaped, site.Cause.At)
	}
	return steps
}
