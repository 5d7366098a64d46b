package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// MayAlias reports whether p and q may be equal in some context.
func (r *Result) MayAlias(p, q Pointer) bool { return r.overlap(p, q, true) }

// SameNode reports whether p and q may point into one object.
func (r *Result) SameNode(p, q Pointer) bool { return r.overlap(p, q, false) }

// overlap reports whether p and q may point into one object or, with exact, to one byte.
func (r *Result) overlap(p, q Pointer, exact bool) bool {
	if r.areRefinedApart(p, q) {
		return false
	}
	if p.escapes() && q.escapes() || shareNodeless(p, q, exact) {
		return true
	}
	_, ok := r.meet(p, q, exact)
	return ok
}

// meet is overlap for the objects that have nodes. It also tells how the pointers come together.
func (r *Result) meet(p, q Pointer, exact bool) (solve.Meeting, bool) {
	for _, a := range p.homes {
		for _, b := range q.homes {
			if meeting, ok := r.solution.Meet(a, b, exact); ok {
				return meeting, true
			}
		}
	}
	return solve.Meeting{}, false
}

// escapes reports whether unseen code may have p too. Any two such pointers may be equal.
func (p Pointer) escapes() bool {
	isHandedOut := func(h solve.Home) bool { return h.Escaped() || h.Context().Flags&dsgraph.Handed != 0 }
	constantEscapes := func(id ir.ID) bool {
		return id != ir.NoID && (p.result.Escaped(id) || p.result.statuses.literals[id].Cause != nil)
	}
	return p.forged || slices.ContainsFunc(p.homes, isHandedOut) || slices.ContainsFunc(p.constants(), constantEscapes)
}

// constants returns, in order, the literals and functions that p may point to, and NoID for the
// library's strings.
func (p Pointer) constants() (ids []ir.ID) {
	seen := solve.SeenSites{}
	for _, h := range p.homes {
		ids = slices.AppendSeq(ids, seen.Unseen(h.Context().Sites, solve.CodeSite|solve.LiteralSite|solve.TextSite))
	}
	for _, object := range p.nodeless {
		if p.result.isSymbol(object.id) {
			ids = append(ids, object.id)
		}
	}
	slices.Sort(ids)
	return ids
}

// shareNodeless is overlap for the objects that have no node, or many.
func shareNodeless(p, q Pointer, exact bool) bool {
	for _, a := range p.nodeless {
		for _, b := range q.nodeless {
			if a.id == b.id && (!exact || a.Bytes(1).Overlaps(b.Bytes(1), 0)) {
				return true
			}
		}
	}
	if len(p.homes) == 0 && len(q.homes) == 0 {
		return false
	}
	return len(commonIDs(p.constants(), q.constants())) > 0
}

// commonIDs returns those that are in both of two sorted lists.
func commonIDs(a, b []ir.ID) (common []ir.ID) {
	for _, id := range a {
		if _, found := slices.BinarySearch(b, id); found {
			common = append(common, id)
		}
	}
	return common
}
