package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A handle is a struct type in whose pointers some file keeps a struct of its own, often without seeing
// its definition. One half of zlib does so with the state of the other half:
//
//	stream->state = (struct internal_state *)state;
//	state = (struct inflate_state *)stream->state;
//
// It is a void * by another name, so storing such a pointer claims nothing, and loading one vouches for
// nothing.

// findHandles recognises them by the casts in both directions.
func (p *program) findHandles() {
	type conversion struct{ from, to *srctype.Type }
	conversionOf := func(c *claim) conversion {
		if c.Kind != Cast || c.declared.Offset != 0 || c.declared.Member {
			return conversion{}
		}
		return conversion{c.declared.Outer, c.Type}
	}
	type keeping struct {
		in *location
		t  *srctype.Type
	}
	casts := map[conversion]bool{}
	takenBack := map[keeping]bool{}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			casts[conversionOf(c)] = true
			if l := c.loadedFrom(); l != nil {
				takenBack[keeping{l, c.Type}] = true
			}
		}
	}
	p.handles = map[*srctype.Type]bool{}
	hides := func(c *claim) bool {
		cast := conversionOf(c)
		if c.Used || !cast.from.IsRecord() || !cast.to.IsRecord() || !casts[conversion{cast.to, cast.from}] {
			return false
		}
		mayBeHandle := cast.to.WasDeclared() || len(cast.to.Members()) == 1 || takenBack[keeping{c.storedIn(), cast.from}]
		isRelated := cast.to.Contains(0, cast.from) || cast.from.Contains(0, cast.to)
		return mayBeHandle && !isRelated && c.Cast == c.At
	}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if hides(c) {
				p.handles[c.Type] = true
			}
		}
		fn.claims = slices.DeleteFunc(fn.claims, hides)
	}
}

// storedIn returns the location that a guard's instruction stores to, or nil.
func (c *claim) storedIn() *location {
	if in := &c.fn.Instrs[c.at]; in.Op == ir.OpStore {
		return c.fn.locationOf(in)
	}
	return nil
}

// loadedFrom returns the location of the pointer to a struct that a guard casts, or nil.
func (c *claim) loadedFrom() *location {
	if c.Kind != Cast || !c.declared.Outer.IsRecord() {
		return nil
	}
	r, _ := c.fn.onlyRoot(c.Pointer)
	if load := c.fn.instr(r.value, ir.OpLoad); load != nil {
		return c.fn.locationOf(load)
	}
	return nil
}
