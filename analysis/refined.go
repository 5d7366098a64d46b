package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/refine"
	"github.com/dsa-analysis/dsa/ir"
)

// The graphs and the refinement are both sound, so an answer may take the better of the two. This file
// combines them. Every function in it also works where the refinement gave up, and then changes nothing.

// refined is the refinement of a result, and what has been worked out from it.
type refined struct {
	*refine.Refinement // nil if it gave up

	// released lists, in order, the sites that escape in the graphs but are proved safe. The sets of
	// the graphs may stand for them by External alone.
	released []ir.ID
	// wrapperEscapes says that a call of a wrapper escapes. The refinement has no sites for those, so
	// only External can stand for them.
	wrapperEscapes bool

	byRoot   map[functionRoot]*Objects
	narrowed map[[2]*Objects]*Objects
}

type functionRoot struct {
	function *lower.Function
	root     lower.RootID
}

func newRefined(refinement *refine.Refinement) refined {
	return refined{Refinement: refinement, byRoot: map[functionRoot]*Objects{}, narrowed: map[[2]*Objects]*Objects{}}
}

// refineSites clears the status of each site that the refinement proves safe.
func (r *Result) refineSites() {
	if r.refined.Refinement == nil {
		return
	}
	for i := range r.sites {
		site := &r.sites[i]
		if site.Wrapper || site.isSafe() || !r.refined.ProvesSite(site.At) {
			r.refined.wrapperEscapes = r.refined.wrapperEscapes || site.Escapes && site.Class == Heap && !r.refined.Knows(site.At)
			continue
		}
		if site.Escapes {
			r.refined.released = append(r.refined.released, site.At)
		}
		site.Status = Status{}
		site.Escapes = false
		site.isRefined = true
	}
}

// refinedTargets returns the objects that the refinement gives a pointer of a function, or nil if it
// has no answer. The lock must be held.
func (r *Result) refinedTargets(f *lower.Function, p lower.Pointer) *Objects {
	if r.refined.Refinement == nil || f == nil {
		return nil
	}
	all := r.sets.none
	for _, ref := range f.Refs(p) {
		key := functionRoot{f, ref.Root}
		objects, known := r.refined.byRoot[key]
		if !known {
			if targets, runs := r.refined.TargetsOf(f, ref.Root); runs {
				objects = r.sets.intern(targets.Sites, targets.Outside)
			}
			r.refined.byRoot[key] = objects
		}
		if objects == nil {
			return nil
		}
		all = r.sets.union(all, objects)
	}
	return all
}

// narrow returns the objects that are in a set from the graphs and in one from the refinement, which
// may be nil for no answer. The lock must be held.
func (r *Result) narrow(fromGraphs, targets *Objects) *Objects {
	if targets == nil && (!fromGraphs.External || len(r.refined.released) == 0) {
		return fromGraphs
	}
	key := [2]*Objects{fromGraphs, targets}
	if _, known := r.refined.narrowed[key]; !known {
		r.refined.narrowed[key] = r.intersect(fromGraphs, targets)
	}
	return r.refined.narrowed[key]
}

func (r *Result) intersect(fromGraphs, targets *Objects) *Objects {
	if targets == nil {
		return r.sets.intern(slices.Concat(fromGraphs.Sites, r.refined.released), true)
	}
	var sites []ir.ID
	for _, id := range fromGraphs.Sites {
		_, isTarget := slices.BinarySearch(targets.Sites, id)
		isLiteral := r.isSymbol(id) && r.program.Symbols[id].IsLiteral
		switch {
		case isTarget, targets.External && (isLiteral || r.refined.Escapes(id)), !isLiteral && !r.refined.Knows(id):
			sites = append(sites, id)
		}
	}
	if !fromGraphs.External {
		return r.sets.intern(sites, false)
	}
	for _, id := range targets.Sites {
		_, isReleased := slices.BinarySearch(r.refined.released, id)
		if site := r.Site(id); isReleased || site != nil && site.Escapes {
			sites = append(sites, id)
		}
	}
	return r.sets.intern(sites, targets.External || r.refined.wrapperEscapes)
}

// targets returns the objects that the refinement gives p, or nil. The lock must be held.
func (p Pointer) targets() *Objects {
	if p.symbols != nil && p.result.refined.Refinement != nil {
		return p.result.sets.intern(slices.Clone(p.symbols), p.forged)
	}
	return p.result.refinedTargets(p.function, p.value)
}

// isRefinedSafe reports whether the refinement leaves p only objects that are safe.
func (p Pointer) isRefinedSafe() bool {
	r := p.result
	r.lock.Lock()
	defer r.lock.Unlock()
	targets := p.targets()
	isUnproved := func(id ir.ID) bool {
		site := r.Site(id)
		return site == nil || !site.isSafe()
	}
	return targets != nil && !targets.External && !slices.ContainsFunc(targets.Sites, isUnproved)
}

// areRefinedApart reports whether the refinement shows that p and q never point into one object.
func (r *Result) areRefinedApart(p, q Pointer) bool {
	if p.result == nil || q.result == nil {
		return false
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	a, b := p.targets(), q.targets()
	if a == nil || b == nil {
		return false
	}
	mayBeOutside := func(id ir.ID) bool { return !r.refined.Knows(id) || r.refined.Escapes(id) }
	hasOutside := func(o *Objects) bool { return o.External || slices.ContainsFunc(o.Sites, mayBeOutside) }
	meetOutside := a.External && hasOutside(b) || b.External && hasOutside(a)
	return !meetOutside && len(commonIDs(a.Sites, b.Sites)) == 0
}

// refinedFields returns the fields of a site that only the refinement proves safe. Its node in the
// graphs also has those of the objects that it was merged with.
func (r *Result) refinedFields(site ir.ID) (fields []Field) {
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, h := range r.refined.Homes(site) {
		fields = r.appendFields(fields, h)
	}
	for i := range fields {
		fields[i].Status = Status{} // what the graphs hold against them came from the other objects
	}
	return sortFields(fields)
}
