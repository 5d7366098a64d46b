package dsgraph

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// A Signature is the cells that a function, or a call, takes and gives. Any of them may be null.
type Signature struct {
	Results, Params []Cell
	Rest            Cell // what a function's variadic arguments point to
}

// cells yields those that are not null, so that they can be changed.
func (s *Signature) cells(yield func(*Cell) bool) {
	for _, list := range [...][]Cell{s.Results, s.Params} {
		for i := range list {
			if !list[i].isNull() && !yield(&list[i]) {
				return
			}
		}
	}
	if !s.Rest.isNull() {
		yield(&s.Rest)
	}
}

// clone returns a copy that shares no memory with s.
func (s Signature) clone() Signature {
	cells := slices.Concat(s.Results, s.Params)
	results := len(s.Results)
	return Signature{Results: cells[:results:results], Params: cells[results:], Rest: s.Rest}
}

// bindCall calls bind for each cell of a function and the cell that a call has in its place.
func bindCall(formals, call Signature, bind func(formal, actual Cell)) {
	for i := range min(len(formals.Results), len(call.Results)) {
		bind(formals.Results[i], call.Results[i])
	}
	for i, actual := range call.Params {
		if i < len(formals.Params) {
			bind(formals.Params[i], actual)
		} else {
			bind(formals.Rest, actual)
		}
	}
}

// Recurse binds a call to a function in the same graph, which merges their contexts.
func (b *Builder) Recurse(formals, call Signature) {
	b.via = ViaCall
	bindCall(formals, call, b.Unify)
	b.via = ViaPointer
}

// A Call is a call through a pointer whose targets are not known yet.
type Call struct {
	At     Origin
	Target Cell
	Signature
}

func (c *Call) cells(yield func(*Cell) bool) {
	if yield(&c.Target) {
		c.Signature.cells(yield)
	}
}

func (c *Call) hasCellsOf(other *Call) bool {
	return c.Target == other.Target && slices.Equal(c.Params, other.Params) && slices.Equal(c.Results, other.Results)
}

// Defer adds a call. It goes up with the summaries for as long as it depends on the caller, and ends
// in the globals graph: see [Globals.TakeCalls].
func (b *Builder) Defer(c Call) {
	if !c.Target.isNull() {
		b.calls = append(b.calls, c)
	}
}

// Distinct drops each item whose call has the cells of an earlier one's. It reuses the slice.
func Distinct[T any](b *Builder, items []T, callOf func(*T) *Call) []T {
	if len(items) == 0 {
		return nil
	}
	byHash := make(map[uint64]int, len(items)) // an index into kept
	kept := items[:0]
	for i := range items {
		call := callOf(&items[i])
		hash := b.simplifyCall(call)
		if earlier, ok := byHash[hash]; ok && callOf(&kept[earlier]).hasCellsOf(call) {
			continue
		}
		byHash[hash] = len(kept)
		kept = append(kept, items[i])
	}
	return kept
}

// simplifyCall gives each cell of a call its one simplest form, and returns a hash of them.
func (b *Builder) simplifyCall(c *Call) (hash uint64) {
	for cell := range c.cells {
		*cell = b.Find(*cell)
		cell.Offset = memory.At(int64(cell.Offset)).Modulo(b.nodes[cell.Node].Period).Lo
		hash = (hash + uint64(cell.Node)<<32 + uint64(cell.Offset)) * goldenRatio
	}
	return hash
}
