// Package flow finds the guards of a program, and follows types and functions to them.
//
// A well-typed access cannot start a type error. One starts only where a type is claimed: at a cast,
// at the read of a union member, at a call through a pointer, or where an argument is fetched. Each
// such place is a [Guard]. If every guard holds on a run, so does every access, by induction over the
// run (Necula et al., CCured, 2002).
//
// The flow is directional and field-based, like that of go/callgraph/vta: a pointer moves through
// variables, arguments, results and locations, and a location is one member of one struct. The phases:
//
//  1. Index (function.go, location.go). The variables, calls and stores of each function.
//  2. Callees (callees.go). Functions flow forward to the calls through pointers.
//  3. Claims (claims.go, unions.go, formats.go). Each place where the declared type of a value is not
//     that of its use becomes a guard. The first claim on fresh memory gives it a type (allocators.go).
//  4. Proofs (prove.go). A guard is proved if all that can flow to it fits.
//  5. Evidence (judge.go, search.go). For each other guard, a search goes backward to the places where
//     the objects got their types. It matches calls with returns, and stores with loads.
//
// Typed callees and proofs are sound while the guards hold, and give up where memory is used without
// a declared type. Evidence is not: it has to convince a person, so it prefers to miss a fault.
package flow

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Graph is what the flow asks of the solved points-to graphs.
type Graph interface {
	// Closed reports whether outside code touches only what it is handed.
	Closed() bool
	// Reached reports whether an entry point or unseen code may call a function.
	Reached(fn ir.ID) bool
	// Escaped reports whether unseen code may call a function.
	Escaped(fn ir.ID) bool
	// Callees returns what a call may run. With external, that is also every function that escaped.
	Callees(at ir.ID) (callees []ir.ID, external bool)
	// Objects returns the sites that a value of a function may point into, in order.
	Objects(fn ir.ID, v ir.Value) (sites []ir.ID, external bool)
}

// A Flow holds the guards and typed callees of a module. Each phase runs when it is first needed.
// A Flow may be used from many goroutines.
type Flow struct {
	indexed     func() *program
	withCallees func() *program
	withClaims  func() *program
	guards      func() []Guard
}

// New returns the flow of a module. Its graphs must be solved before any method but [Flow.Index] is called.
func New(m *ir.Module, models *model.Table, graph Graph) *Flow {
	f := &Flow{}
	f.indexed = sync.OnceValue(func() *program { return newProgram(m, models, graph) })
	f.withCallees = sync.OnceValue(func() *program {
		p := f.indexed()
		p.findCallees()
		return p
	})
	f.withClaims = sync.OnceValue(func() *program {
		p := f.withCallees()
		p.findFormatters()
		p.eachFunction((*function).findClaims)
		p.findHandles()
		p.findAllocators()
		p.eachFunction((*function).typeAllocations)
		p.findFreeStorage()
		p.indexKept()
		p.indexUnions()
		return p
	})
	f.guards = sync.OnceValue(func() []Guard { return f.withClaims().decide() })
	return f
}

// Index runs the first phase ahead of the others. It asks nothing of the graph.
func (f *Flow) Index() { f.indexed() }

// Guards returns all guards, in the order of their instructions.
func (f *Flow) Guards() []Guard { return f.guards() }

// TypedCallees returns the functions that a call can run while all guards hold, in order. For a call of
// a library they are that function and its callbacks.
func (f *Flow) TypedCallees(at ir.ID) []ir.ID {
	p := f.withCallees()
	body, _ := p.m.Instr(at)
	if body == nil {
		return nil
	}
	calls := p.symbols[body.ID].function.callsAt(int32(at - body.First))
	if len(calls) == 1 {
		return calls[0].targets
	}
	var targets []ir.ID
	for _, c := range calls {
		targets = append(targets, c.targets...)
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Allocators returns the functions of the module that were taken for allocators, in order.
func (f *Flow) Allocators() []ir.ID {
	var ids []ir.ID
	for _, fn := range f.withClaims().functions {
		if fn.allocator != nil {
			ids = append(ids, fn.ID)
		}
	}
	return ids
}

// Allocations returns the calls of allocators, those of the library too, in order.
func (f *Flow) Allocations() []Allocation {
	var all []Allocation
	for _, fn := range f.withClaims().functions {
		for _, c := range fn.calls {
			if c.allocation != nil {
				all = append(all, c.allocation.Allocation)
			}
		}
	}
	return all
}

// SiteType returns the type of a global, an alloca or an allocation, or nil if it has none.
func (f *Flow) SiteType(at ir.ID) *srctype.Type {
	t, _ := f.withClaims().siteType(at)
	return t
}

// UnionWrites returns the instructions that set the member of a union, in order.
func (f *Flow) UnionWrites() []UnionWrite {
	var all []UnionWrite
	for _, fn := range f.withClaims().functions {
		for _, write := range fn.unionWrites {
			all = append(all, write.export())
		}
	}
	slices.SortStableFunc(all, func(a, b UnionWrite) int { return cmp.Compare(a.At, b.At) })
	return all
}

// IsVariant reports whether the program keeps a tag that tells which member a union holds. Any other
// union is taken to reinterpret its bytes on purpose.
func (f *Flow) IsVariant(union *srctype.Type) bool { return f.withClaims().variantOf(union) != nil }

func (p *program) eachFunction(job func(*function)) {
	parallel.For(len(p.functions), func() func(int) {
		return func(i int) { job(p.functions[i]) }
	})
}

// decide gives each guard its status.
func (p *program) decide() []Guard {
	p.prove()
	p.indexClaims()
	p.eachFunction(func(fn *function) {
		for _, c := range fn.claims {
			c.decide()
		}
	})
	count := 0
	for _, fn := range p.functions {
		count += len(fn.claims)
	}
	guards := make([]Guard, 0, count)
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			guard := c.Guard
			if guard.Fault != nil && !guard.Fault.Harmless {
				guard.Status = Wrong
			}
			guards = append(guards, guard)
		}
	}
	slices.SortStableFunc(guards, func(a, b Guard) int { return cmp.Compare(a.At, b.At) })
	return guards
}
