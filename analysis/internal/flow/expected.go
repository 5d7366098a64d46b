package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A place that holds several types on purpose has a guard for each. This file looks for those guards.

// A claimGroup is the open guards of one type.
type claimGroup struct {
	t      *srctype.Type
	claims []*claim
}

func (p *program) indexClaims() {
	index := map[*srctype.Type]int{}
	open := 1
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if c.Type == nil || c.Fresh || c.Kind == Member || c.Pointer.Kind == ir.NoValue {
				continue
			}
			open++
			i, ok := index[c.Type]
			if !ok {
				i = len(p.claimsByType)
				index[c.Type] = i
				p.claimsByType = append(p.claimsByType, claimGroup{t: c.Type})
			}
			p.claimsByType[i].claims = append(p.claimsByType[i].claims, c)
		}
	}
	total := sharedBudget + p.m.NumIDs()/4
	if !p.declared {
		total /= 4 // without declared types a long search seldom ends in evidence
	}
	p.searchBudget = max(minBudget, min(maxBudget, total/open))
}

// expectedElsewhere reports whether the same pointer, put in the same place, reaches a guard that it
// fits. Then the place holds several types on purpose, and something that the flow does not see, such
// as a key or the order of events, tells them apart.
func (t *trial) expectedElsewhere(a *arrival) bool {
	if a.t == nil {
		return false
	}
	const maxAsked = 64
	asked := 0
	for _, group := range t.fn.p.claimsByType {
		if !t.couldExpect(a, group.t) {
			continue
		}
		for _, other := range group.claims {
			asked++
			if asked > maxAsked {
				return true
			}
			if other != t.claim && other.receives(a) {
				return true
			}
		}
	}
	return false
}

func (t *trial) couldExpect(a *arrival, claimed *srctype.Type) bool {
	if claimed.Kind == srctype.Func || t.Type.Kind == srctype.Func {
		return claimed.Kind == t.Type.Kind && !srctype.Callable(a.t, claimed).Wrong()
	}
	// A guard for a header that the claimed type has too expects neither in particular.
	if srctype.Fits(t.Type, 0, claimed).Holds() || claimed.IsScalar() && a.t.Innermost().IsRecord() && a.offset == 0 {
		return false
	}
	return srctype.Fits(a.t, max(a.offset, 0), claimed).Holds() || a.t.Innermost() == claimed
}

// receives reports whether the same hand-over as that of an arrival reaches the guard.
func (c *claim) receives(a *arrival) bool {
	s := c.search()
	surelyFits := func(other *arrival) bool { return other.fit.Holds() && other.hops > 0 && other.matched().sure() }
	return slices.ContainsFunc(s.arrivals, func(other *arrival) bool {
		if other.origin != a.origin || other.fit.Wrong() {
			return false
		}
		sameStart := a.hops == 0 || other.trail != nil && other.trail.fn == a.trail.fn && other.trail.at == a.trail.at
		if !sameStart || !a.apart && other.matched().apart {
			return false
		}
		// A guard whose own container is known has no call on what is surely put in another.
		if a.hops > 0 && a.sure() && other.matched().unresolved && slices.ContainsFunc(s.arrivals, surelyFits) {
			return false
		}
		objects, _ := c.fn.p.graph.Objects(c.fn.ID, c.Pointer)
		shared, known := (&trial{claim: c, objects: objects}).sharesObject(other)
		return shared || !known || len(objects) == 0
	})
}
