// Package typeart instruments a module for TypeART's runtime, in place of its compiler plugin.
//
// The types are those of package layout, and only what package prune would keep is registered.
package typeart

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/llir/llvm/ir/types"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/prune"
	"github.com/dsa-analysis/dsa/passes/rewrite"
	"github.com/dsa-analysis/dsa/passes/source"
)

// Options adjust the instrumentation.
type Options struct {
	NoPrune bool     // register every allocation
	Sinks   []string // as in [prune.NewDemand]
}

// A Program is an instrumented module.
type Program struct {
	Sites, Registered   int // the allocations that can be registered, and those that are
	Frees, Unregistered int // likewise, the deallocations

	editor *rewrite.Editor
	types  *layout.Database
}

// WriteIR writes the instrumented module.
func (p *Program) WriteIR(w io.Writer) error { return p.editor.Write(w) }

// WriteTypes writes the type file that goes with it.
func (p *Program) WriteTypes(w io.Writer) error { return WriteTypes(w, p.types) }

// An instrumenter adds the calls to one module.
type instrumenter struct {
	*Program
	r      *analysis.Result
	m      *ir.Module
	demand *prune.Demand // nil if everything is registered

	bytePointer types.Type     // void *
	word        *types.IntType // size_t

	tails       map[ir.ID]*layout.Tail // of the sites that are registered in two parts
	tailRelease string                 // the function that unregisters a tail, once it is defined
}

// Instrument adds TypeART's calls to a module of one file, which must have been analysed with
// [analysis.Options.NoBounds].
func Instrument(r *analysis.Result, opts Options) (*Program, error) {
	m := r.Module()
	if err := checkSupported(m); err != nil {
		return nil, err
	}
	editor, err := rewrite.New(m)
	if err != nil {
		return nil, err
	}
	x := &instrumenter{
		Program:     &Program{editor: editor, types: layout.New(r, source.New(m))},
		r:           r,
		m:           m,
		bytePointer: editor.PointerTo(types.I8),
		word:        types.NewInt(uint64(8 * m.Layout.PointerSize)),
		tails:       map[ir.ID]*layout.Tail{},
	}
	if !opts.NoPrune {
		x.demand, err = prune.NewDemand(r, prune.Builtin("typeart"), opts.Sinks)
		if err != nil {
			return nil, err
		}
	}

	byClass := map[analysis.Class][]*layout.Allocation{}
	for i := range x.types.Allocations {
		a := &x.types.Allocations[i]
		byClass[a.Site.Class] = append(byClass[a.Site.Class], a)
	}
	x.trackGlobals(byClass[analysis.Global])
	x.trackStack(byClass[analysis.Stack])
	x.trackHeap(byClass[analysis.Heap])
	return x.Program, nil
}

func checkSupported(m *ir.Module) error {
	isWindowsHandler := func(in ir.Instr) bool { return in.Op == ir.OpCatchPad || in.Op == ir.OpCleanupPad }
	for i := range m.Globals {
		g := &m.Globals[i]
		if strings.HasPrefix(g.Name, "__typeart_alloc") {
			return errors.New("the module is instrumented for TypeART already: use dsa prune")
		}
		if g.Body != nil && slices.ContainsFunc(g.Body.Instrs, isWindowsHandler) {
			return errors.New("TypeART does not support the exception handling of Windows")
		}
	}
	return nil
}

// needs reports whether the objects of a site must be registered.
func (x *instrumenter) needs(a *layout.Allocation) bool {
	return x.demand == nil || x.demand.Needs(a.Site.At)
}

// count records a site that can be registered, and whether it is.
func (x *instrumenter) count(a *layout.Allocation) {
	x.Sites++
	if x.needs(a) {
		x.Registered++
	}
}

// trackGlobals adds a constructor that registers the global variables.
func (x *instrumenter) trackGlobals(allocations []*layout.Allocation) {
	code := x.editor.Code()
	for _, a := range allocations {
		if !x.isOrdinaryGlobal(a) {
			continue
		}
		x.count(a)
		if x.needs(a) {
			x.editor.KeepApart(a.Site.At) // an equal constant may have another type
			x.register(code, allocGlobal, code.AddressOf(a.Site.At), typeID(a.Type), i64(a.Count))
		}
	}
	if len(code.Insts) > 0 {
		name := x.editor.Name()
		x.editor.Define(name, "", code)
		x.editor.Constructor(name, 0)
	}
}

// isOrdinaryGlobal reports whether a global variable has one address, which the runtime can take.
func (x *instrumenter) isOrdinaryGlobal(a *layout.Allocation) bool {
	g := &x.m.Globals[a.Site.At]
	emitted := g.Linkage != ir.AvailableExternally && g.Section != "llvm.metadata"
	return emitted && !g.Thread && a.Count > 0 && x.editor.InDefaultAddressSpace(a.Site.At)
}
