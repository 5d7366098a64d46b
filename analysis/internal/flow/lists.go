package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// An intrusive list keeps its link in the entry, and its head is a link in something else. This file
// tells the head, which correct code casts to an entry and then only compares, from a wrong entry.

// linkOf returns the link of an intrusive list that an arrival is loaded from, or nil.
func linkOf(a *arrival) *location {
	for step := a.trail; step != nil; step = step.next {
		if step.kind != Loaded {
			continue
		}
		if l := step.fn.locationOf(&step.fn.Instrs[step.at]); l.record != nil && l.held.Elem() == l.record {
			return l
		}
	}
	return nil
}

// isListHead reports whether an arrival may be the head of an intrusive list. The head flows to every
// cast of a link to its entry, and correct code knows when it has the head.
func (t *trial) isListHead(a *arrival) bool {
	link := linkOf(a)
	switch {
	case link == nil:
		return false
	case a.t == link.record || a.hops > 1 || storesItself(a.trail):
		return true
	case t.isEntryOfAnotherList(a, link.record):
		return false
	default:
		return t.cut || !t.noneFits(func(other *arrival) bool { return other.fn != nil && !other.matched().apart })
	}
}

// storesItself recognises "head->next = head".
func storesItself(steps *trail) bool {
	for steps.kind != Stored {
		steps = steps.next
	}
	fn := steps.fn
	if fn == fn.p.globals || fn.Instrs[steps.at].Op != ir.OpStore {
		return true
	}
	address, _ := fn.spell(fn.operand(steps.at, 1))
	value, _ := fn.spell(steps.value)
	return address.base == value.base
}

// isEntryOfAnotherList reports whether some guard takes the same link of the same type for an entry.
func (t *trial) isEntryOfAnotherList(a *arrival, link *srctype.Type) bool {
	offset := t.declared.Offset - a.offset
	for _, group := range t.fn.p.claimsByType {
		isCast := func(c *claim) bool { return c.declared.Outer == link && c.declared.Offset == offset }
		if group.t == a.t && a.t != t.Type && slices.ContainsFunc(group.claims, isCast) {
			return true
		}
	}
	return false
}
