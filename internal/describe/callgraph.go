package describe

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// Unseen stands for all unseen code, as a caller or a callee.
const Unseen = ir.NoID

// A Caller is a function with a body, or unseen code, and what it may call. Calls that have the same
// callees share their sets, so the callers of a program take linear space where its edges would not.
type Caller struct {
	ID       ir.ID
	Direct   []ir.ID        // the functions that it names, in order, and without LLVM's intrinsics
	Possible []*FunctionSet // the [Targets] of its other calls, each set once
	Typed    []*FunctionSet
	External bool // one of them may run unseen code
}

// Callers returns unseen code, which calls the functions that escape, and then each function with a body.
func (p *Program) Callers() []Caller {
	callers := []Caller{{ID: Unseen}}
	var escaped []ir.ID
	for id := range ir.ID(len(p.Module().Globals)) {
		if f := p.Module().Globals[id].Body; f != nil {
			callers = append(callers, p.caller(f))
			if p.Escaped(id) {
				escaped = append(escaped, id)
			}
		}
	}
	if len(escaped) > 0 {
		sets := []*FunctionSet{p.sets.intern(escaped)}
		callers[0].Possible = sets
		callers[0].Typed = sets
	}
	return callers
}

func (p *Program) caller(f *ir.Function) Caller {
	c := Caller{ID: f.ID}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if !in.Op.IsCall() {
			continue
		}
		at := f.First + ir.ID(i)
		if named, ok := p.namedCallee(f, in); ok {
			if !p.Module().Globals[named].IsIntrinsic() {
				c.Direct = append(c.Direct, named)
			}
			if call := p.Callees(at); len(call.Callees) <= 1 && !call.External {
				continue // it is no library function with a callback
			}
		}
		targets := p.Targets(at)
		c.Possible = append(c.Possible, targets.Possible)
		c.Typed = append(c.Typed, targets.Typed)
		c.External = c.External || targets.External
	}
	slices.Sort(c.Direct)
	c.Direct = slices.Compact(c.Direct)
	c.Possible = distinct(c.Possible)
	c.Typed = distinct(c.Typed)
	return c
}

// namedCallee returns the function that a call names, perhaps through casts and aliases.
func (p *Program) namedCallee(f *ir.Function, call *ir.Instr) (ir.ID, bool) {
	m := p.Module()
	v := m.StripCasts(f, f.Callee(call))
	for v.Kind == ir.GlobalValue && m.Globals[v.N].Kind == ir.Alias {
		v = m.StripCasts(nil, m.Globals[v.N].Init)
	}
	return ir.ID(v.N), v.Kind == ir.GlobalValue && m.Globals[v.N].Kind == ir.Func
}

func distinct(sets []*FunctionSet) []*FunctionSet {
	slices.SortFunc(sets, func(a, b *FunctionSet) int { return a.Index - b.Index })
	return slices.Compact(sets)
}

// Union returns the functions in any of some sets, in order. The caller must not change the slice.
func Union(sets []*FunctionSet) []ir.ID {
	if len(sets) == 1 {
		return sets[0].Functions
	}
	var all []ir.ID
	for _, set := range distinct(slices.Clone(sets)) {
		all = append(all, set.Functions...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Contains reports whether a sorted list has a function.
func Contains(functions []ir.ID, fn ir.ID) bool {
	_, found := slices.BinarySearch(functions, fn)
	return found
}

// AnyContains reports whether one of some sets has a function.
func AnyContains(sets []*FunctionSet, fn ir.ID) bool {
	return slices.ContainsFunc(sets, func(s *FunctionSet) bool { return Contains(s.Functions, fn) })
}
