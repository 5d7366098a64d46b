package refine

import (
	"context"
	"iter"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Refinement is what the solver proved. It may be used from many goroutines.
type Refinement struct {
	solver    *solver
	tally     *solve.Tally
	instances map[*lower.Function][]*instance
	bySite    map[ir.ID][]objectID
}

// Solve follows the pointers of a program. It returns nil if that takes too long, or if ctx is cancelled.
// Call [Refinement.Judge] before asking it anything.
func Solve(ctx context.Context, p *lower.Program, limits solve.Limits) *Refinement {
	s := newSolver(p, limits.Refine)
	if !s.run(ctx) {
		return nil
	}
	s.dropFlows()
	r := &Refinement{
		solver:    s,
		tally:     solve.NewTally(limits),
		instances: map[*lower.Function][]*instance{},
		bySite:    map[ir.ID][]objectID{},
	}
	for _, in := range s.instances {
		r.instances[in.Function] = append(r.instances[in.Function], in)
	}
	return r
}

// Judge finds the conflicts of the objects. From the graphs it takes only the sizes that the calls of
// allocation wrappers ask for.
func (r *Refinement) Judge(graphs *solve.Solution) {
	for c := range graphs.AllComponents {
		for _, fn := range c.Functions {
			for _, site := range fn.Proposed {
				r.limitSizes(fn.Function, site)
			}
		}
	}
	r.tallyObjects()
	for _, in := range r.solver.instances {
		r.tallyOps(in)
	}
	r.tally.Close()
}

// limitSizes makes the objects that a call of a wrapper returns no larger than it asked for.
func (r *Refinement) limitSizes(f *lower.Function, call lower.Site) {
	if call.Size < 0 {
		return
	}
	for _, in := range r.instances[f] {
		for _, a := range r.members(in, call.Root) {
			o := r.solver.objects[r.solver.addresses[a].Root]
			if a != number && (o.size < 0 || o.size > call.Size) {
				o.size = call.Size
			}
		}
	}
}

// dropFlows frees all that was needed only to find the sets.
func (s *solver) dropFlows() {
	for _, set := range s.sets {
		set.index = nil
		set.targets = nil
		set.listeners = nil
	}
	for _, o := range s.objects[1:] {
		o.written = nil
		o.read = nil
		o.copies = nil
	}
	s.addressIDs = nil
}

func (r *Refinement) tallyObjects() {
	objects := r.solver.objects
	for _, o := range objects[1:] {
		r.tally.NewObject(o.size)
	}
	for i, o := range objects[1:] {
		id := objectID(i + 1)
		if o.site != ir.NoID {
			r.bySite[o.site] = append(r.bySite[o.site], id)
		}
		r.tally.Merge(id, o.leader, objects[o.leader].period)
		if o.escaped || o.arguments {
			r.tally.Escape(lower.Ref{Root: id})
		}
		for _, array := range o.escapedArrays {
			r.tally.Escape(array)
		}
	}
}

func (r *Refinement) tallyOps(in *instance) {
	for i := range in.Ops {
		op := &in.Ops[i]
		switch op.Kind {
		case lower.Load, lower.Store:
			for address := range r.addresses(in, op.Address) {
				if address.Root != outsideObject {
					r.tally.Use(op, address)
				}
			}
		case lower.Copy:
			targets := slices.DeleteFunc(slices.Collect(r.addresses(in, op.Address)), isOutside)
			if len(targets) > 0 {
				r.tally.Copy(targets, slices.Collect(r.addresses(in, op.Value)), op.Size)
			}
		default:
		}
	}
}

func isOutside(r lower.Ref) bool { return r.Root == outsideObject }

// addresses yields where a pointer of an instance may point. Outside comes at most once.
func (r *Refinement) addresses(in *instance, p lower.Pointer) iter.Seq[lower.Ref] {
	return func(yield func(lower.Ref) bool) {
		hadOutside := false
		for _, step := range in.Refs(p) {
			for _, a := range r.members(in, step.Root) {
				to, ok := r.solver.follow(a, in.Function, step)
				if !ok || isOutside(to) && hadOutside {
					continue
				}
				hadOutside = hadOutside || isOutside(to)
				if !yield(to) {
					return
				}
			}
		}
	}
}

// members returns the addresses that a root may hold.
func (r *Refinement) members(in *instance, root lower.RootID) []addressID {
	return r.solver.sets[in.setOf(root)].members
}

// ProvesAccess reports whether an access of a function is safe. It reports false if the function never runs.
func (r *Refinement) ProvesAccess(f *lower.Function, access lower.Access) bool {
	for _, in := range r.instances[f] {
		for address := range r.addresses(in, access.Address) {
			if !r.tally.IsSafe(address, access.Size) {
				return false
			}
		}
	}
	return len(r.instances[f]) > 0
}

// Knows reports whether the solver has objects for a site. It has none for code that never runs, for
// literals, and for the calls of wrappers.
func (r *Refinement) Knows(site ir.ID) bool { return len(r.bySite[site]) > 0 }

// ProvesSite reports whether all objects of a site are safe.
func (r *Refinement) ProvesSite(site ir.ID) bool {
	isUnsafe := func(id objectID) bool { return !r.tally.IsSafe(lower.Ref{Root: id, Base: memory.Anywhere}, 1) }
	return r.Knows(site) && !slices.ContainsFunc(r.bySite[site], isUnsafe)
}

// Escapes reports whether [Targets.Outside] may stand for an object of a site, or for a part of one.
func (r *Refinement) Escapes(site ir.ID) bool {
	return slices.ContainsFunc(r.bySite[site], func(id objectID) bool {
		o := r.solver.object(id)
		return o.escaped || len(o.escapedArrays) > 0
	})
}

// Homes returns the starts of the objects of a site, whose slots are the types that they are used as.
func (r *Refinement) Homes(site ir.ID) (homes []solve.Home) {
	for _, id := range r.bySite[site] {
		homes = append(homes, r.tally.Home(id))
	}
	return homes
}

// Targets are the objects that a root may point into.
type Targets struct {
	Sites   []ir.ID // in no order, and perhaps more than once
	Outside bool    // add those that escape, and memory from no site
}

// TargetsOf returns the objects that a root of a function may point into. It reports false if the
// function never runs, and for an integer that does not become a pointer.
func (r *Refinement) TargetsOf(f *lower.Function, root lower.RootID) (targets Targets, ok bool) {
	if root == lower.Computed || f.Roots[root].IsNumber() {
		return targets, false
	}
	s := r.solver
	seen := map[objectID]bool{}
	for _, in := range r.instances[f] {
		for _, a := range r.members(in, root) {
			if a == number {
				continue
			}
			leader := s.objects[s.addresses[a].Root].leader
			if seen[leader] {
				continue
			}
			seen[leader] = true
			targets.Outside = targets.Outside || s.objects[leader].escaped
			for _, member := range s.members(leader) {
				if site := s.objects[member].site; site != ir.NoID {
					targets.Sites = append(targets.Sites, site)
				} else {
					targets.Outside = true
				}
			}
		}
	}
	return targets, len(r.instances[f]) > 0
}
