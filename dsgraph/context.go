package dsgraph

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// A fault is some bytes that are not safe: it has a conflict, or else a cause.
type fault struct {
	memory.Span
	conflict *Conflict
	cause    Cause
}

// A Context is what holds for a node in all calling contexts together (rule 7).
type Context struct {
	Sites *Sites
	Cause Cause
	Flags Flags

	allEscape bool // every one of its sites escapes, and not only those of some contexts
	borrowed  bool // faults is the slice of a caller's context, which must not be changed
	faults    []fault
}

// inheritWhole adds what holds for all bytes of another node.
func (c *Context) inheritWhole(from *Context, limits *Limits) {
	c.Flags |= from.Flags
	if c.Cause.Kind == NoCause {
		c.Cause = from.Cause
	}
	if from.Sites == nil {
		return
	}
	if from.allEscape && int(from.Sites.weight) > limits.ListedSites {
		return // the cause stands for them
	}
	c.Sites = from.Sites.Union(c.Sites)
}

// inheritFaults adds the faults of another node, in which this one starts at an offset.
func (c *Context) inheritFaults(from *Context, start memory.Offsets, limits *Limits) {
	if len(from.faults) == 0 {
		return
	}
	// Most nodes have the faults of one caller unchanged, and can use its list.
	if len(c.faults) == 0 {
		everywhere := len(from.faults) == 1 && from.faults[0].Span == memory.Everything
		if start.Lo == 0 || everywhere {
			c.faults = from.faults
			c.borrowed = true
			return
		}
	} else if start.Lo == 0 && &c.faults[0] == &from.faults[0] {
		return
	}
	for _, f := range from.faults {
		f.Offsets = f.Sub(start)
		c.addFault(f, limits)
	}
}

// ownFaults returns the faults so that they can be changed.
func (c *Context) ownFaults() []fault {
	if c.borrowed {
		c.faults = slices.Clone(c.faults)
		c.borrowed = false
	}
	return c.faults
}

func (c *Context) addFault(f fault, limits *Limits) {
	lastAlike := -1 // conflicts and causes are separate lists in one slice
	for i := range c.faults {
		old := &c.faults[i]
		if (old.conflict == nil) != (f.conflict == nil) {
			continue
		}
		if old.Span == f.Span && f.conflict != nil && f.conflict.Via.Stronger(old.conflict.Via) {
			c.ownFaults()[i].conflict = f.conflict
			return
		}
		if old.Span == f.Span || old.Span == memory.Everything {
			return
		}
		lastAlike = i
	}
	if len(c.faults) < limits.Faults || lastAlike < 0 {
		c.faults = append(c.ownFaults(), f)
		return
	}
	last := &c.ownFaults()[lastAlike]
	last.Span = memory.Between(min(last.Low(), f.Low()), max(last.End(), f.End()))
}
