package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// addBufferGuards adds a guard for each message buffer of an MPI call. A derived datatype gets none:
// what it describes is known only at run time, to the library.
func (f *claimFinder) addBufferGuards(c *call) {
	m := c.model()
	if !m.Has(model.Buffer) {
		return
	}
	for k, buffer := range c.args {
		if !hasEffectOn(m, model.Buffer, k) || isNoAddress(buffer) || f.isSmallNumber(buffer) {
			continue
		}
		datatype := c.arg(c.datatypeOf(k))
		source := f.number(f.p.m.StripCasts(f.Function, datatype))
		if guard, ok := c.bufferGuard(k, source); ok {
			f.addGuard(c.at, guard).call = c
		} else if source.Kind == ir.ParamValue {
			f.addGuard(c.at, Guard{Kind: Argument, Argument: k, Source: datatype}).call = c
		}
	}
}

func hasEffectOn(m *model.Model, kind model.EffectKind, k int) bool {
	return slices.ContainsFunc(m.Effects, func(e model.Effect) bool {
		return e.Kind == kind && e.P.Kind == model.Arg && e.P.Index == k
	})
}

// datatypeOf returns the index of the datatype that describes buffer k. It follows the count, or the
// arrays of counts and displacements. The two buffers of a reduction share one.
func (c *call) datatypeOf(k int) int {
	m := c.model()
	for hasEffectOn(m, model.Buffer, k+1) {
		k++
	}
	if hasEffectOn(m, model.Read, k+1) && hasEffectOn(m, model.Read, k+2) {
		return k + 3
	}
	return k + 2
}

// bufferGuard returns the guard of buffer k if a datatype is a predefined one.
func (c *call) bufferGuard(k int, datatype ir.Value) (Guard, bool) {
	p := c.fn.p
	var known model.Datatype
	ok := false
	if id := p.global(datatype); id != ir.NoID {
		known, ok = model.DatatypeOfSymbol(p.m.Globals[id].Name)
	} else if datatype.Kind == ir.IntValue {
		known, ok = model.DatatypeOfHandle(datatype.N)
	}
	if !ok || !hasEffectOn(c.model(), model.Buffer, k) {
		return Guard{}, false
	}
	size := known.Size
	if size == 0 {
		size = p.types.LongSize()
	}
	kind := srctype.Int
	if known.Float {
		kind = srctype.Float
	}
	guard := Guard{Kind: Argument, Argument: k, Pointer: c.args[k], Directive: known.Name, Source: c.arg(c.datatypeOf(k))}
	guard.Type = p.types.Named(kind, known.C, size)
	return guard, true
}
