package lower

import (
	"context"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
)

// Options adjust lowering.
type Options struct {
	Models       *model.Table
	WholeProgram bool // code outside the module touches only what it is handed
	Linked       bool // the module is all that was linked into a program, although it does not say so
	Open         bool // code outside the module may use every exported symbol; it overrides the others
	NoBounds     bool // a variable index may leave its member array
	Limits       Limits
}

// A Program is a module as operations. It may be used from many goroutines.
type Program struct {
	Module  *ir.Module
	Models  *model.Table
	Symbols []Symbol // by ID

	// Start has the initialisers, what outside code does with the symbols, and the call of main.
	Start *Function
	// Main is the function main, or NoID.
	Main ir.ID
	// Closed says that outside code touches only what it is handed.
	Closed bool

	limits        Limits
	noBounds      bool
	ownAllocator  bool             // the module replaces an allocator that the library calls
	hasContainers bool             // it may have those of model.Container
	statics       map[string]int32 // the numbers of the library's objects
	vaList        vaList
	spareLowerers sync.Pool // for queries
}

// Module lowers every function of m, on all cores. It fails only if ctx is cancelled.
func Module(ctx context.Context, m *ir.Module, options Options) (*Program, error) {
	p := &Program{
		Module:        m,
		Models:        options.Models,
		limits:        options.Limits,
		noBounds:      options.NoBounds,
		hasContainers: model.UsesLibstdcxx(m),
		vaList:        vaListOf(m),
	}
	p.spareLowerers.New = func() any { return p.newLowerer() }
	p.describeSymbols()
	p.Closed = p.isClosed(options)
	p.findPrinters()

	bodies := make([]*Function, len(m.Globals))
	parallel.For(1+len(bodies), func() func(int) {
		l := p.newLowerer()
		return func(job int) {
			switch id := job - 1; {
			case ctx.Err() != nil:
			case id < 0: // first, since it may be the largest
				p.Start = l.lowerStart()
			case m.Globals[id].Body != nil:
				bodies[id] = l.lowerBody(m.Globals[id].Body)
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for id, body := range bodies {
		p.Symbols[id].Body = body
	}
	p.addStandIns()
	return p, nil
}

// addStandIns notes which functions have their address taken, and lowers those of them that do not
// run a body of their own.
func (p *Program) addStandIns() {
	l := p.newLowerer()
	takeNamed := func(f *Function) {
		for id := range f.Named() {
			symbol := &p.Symbols[id]
			if symbol.AddressTaken || p.Module.Globals[id].Kind != ir.Func {
				continue
			}
			symbol.AddressTaken = true
			if !p.RunsBody(id) {
				symbol.StandIn = l.lowerStandIn(id)
			}
		}
	}
	takeNamed(p.Start)
	for f := range p.Bodies {
		takeNamed(f)
	}
}

// Bodies yields the functions that were made from bodies, in the order of their IDs.
func (p *Program) Bodies(yield func(*Function) bool) {
	for i := range p.Symbols {
		if f := p.Symbols[i].Body; f != nil && !yield(f) {
			return
		}
	}
}

// HasOnlySystemLibraries reports whether all code outside the module is that of known libraries which
// take no address as a plain number. MPI does, in the displacements of a datatype.
func (p *Program) HasOnlySystemLibraries() bool {
	for id := range p.Symbols {
		if p.Exported(ir.ID(id)) || p.Symbols[id].Model.Has(model.Buffer) {
			return false
		}
	}
	return p.needsOnlyKnownSymbols()
}

// HasUnseenCode reports whether any code that the analysis does not see may get a number from the
// program, and use it as an address.
func (p *Program) HasUnseenCode() bool {
	callsUnseen := func(f *Function) bool { return f != nil && f.CallsUnseen }
	for id := range p.Symbols {
		if callsUnseen(p.Symbols[id].Body) || callsUnseen(p.Symbols[id].StandIn) {
			return true
		}
	}
	return !p.HasOnlySystemLibraries()
}
