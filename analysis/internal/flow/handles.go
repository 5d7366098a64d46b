package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A handle is a struct type that some file only declares, and in whose pointers it keeps a struct of its
// own. One half of zlib does so with the state of the other half:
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
	casts := map[conversion]bool{}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			casts[conversionOf(c)] = true
		}
	}
	p.handles = map[*srctype.Type]bool{}
	hides := func(c *claim) bool {
		cast := conversionOf(c)
		if c.Used || !cast.from.IsRecord() || !cast.to.IsRecord() || !casts[conversion{cast.to, cast.from}] {
			return false
		}
		mayBeHandle := cast.to.WasDeclared() || len(cast.to.Members()) == 1
		return mayBeHandle && !cast.to.Contains(0, cast.from) && c.Cast == c.At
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
