// Package typeart instruments a module for TypeART's runtime, in place of its compiler plugin.
//
// The types are those of package layout, and only what package prune would keep is registered.
package typeart

import (
	"errors"
	"fmt"
	"io"
	"strings"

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

	bytePointer, word string // the types void* and size_t
	defined           map[string]bool
}

// Instrument adds TypeART's calls to a module of one file, which must have been analysed with
// [analysis.Options.NoBounds].
func Instrument(r *analysis.Result, opts Options) (*Program, error) {
	m := r.Module()
	if err := check(m); err != nil {
		return nil, err
	}
	editor, err := rewrite.New(m)
	if err != nil {
		return nil, err
	}
	x := &instrumenter{
		Program: &Program{editor: editor, types: layout.New(r, source.New(m))}, r: r, m: m,
		bytePointer: editor.Pointer("i8"), word: fmt.Sprintf("i%d", 8*m.Layout.PointerSize), defined: map[string]bool{},
	}
	if !opts.NoPrune {
		if x.demand, err = prune.NewDemand(r, prune.Builtin("typeart"), opts.Sinks); err != nil {
			return nil, err
		}
	}
	byClass := map[analysis.Class][]*layout.Allocation{}
	for i := range x.types.Allocations {
		a := &x.types.Allocations[i]
		byClass[a.Site.Class] = append(byClass[a.Site.Class], a)
	}
	x.globals(byClass[analysis.Global])
	x.stack(byClass[analysis.Stack])
	x.heap(byClass[analysis.Heap])
	return x.Program, nil
}

func check(m *ir.Module) error {
	for i := range m.Globals {
		g := &m.Globals[i]
		if strings.HasPrefix(g.Name, "__typeart_alloc") {
			return errors.New("the module is instrumented for TypeART already: use dsa prune")
		}
		for j := 0; g.Body != nil && j < len(g.Body.Instrs); j++ {
			if op := g.Body.Instrs[j].Op; op == ir.OpCatchPad || op == ir.OpCleanupPad {
				return errors.New("TypeART does not support the exception handling of Windows")
			}
		}
	}
	return nil
}

// wants counts a site that can be registered, and reports whether it must be.
func (x *instrumenter) wants(a *layout.Allocation) bool {
	x.Sites++
	if x.demand != nil && !x.demand.Needs(a.Site.At) {
		return false
	}
	x.Registered++
	return true
}

// register adds a call of one of the runtime's functions that take an address, a type and a count.
func (x *instrumenter) register(c *rewrite.Code, function, address string, t *layout.Type, count string) {
	x.editor.Declare("void", function, x.bytePointer, "i32", x.word)
	if x.word != "i64" && strings.HasPrefix(count, "%") {
		count = c.Value("trunc i64 %s to %s", count, x.word)
	}
	c.Do("call void @%s(%s %s, i32 %d, %s %s)", function, x.bytePointer, address, t.ID, x.word, count)
}

// elements returns how many elements an allocation has, given its size in bytes as an i64.
func elements(c *rewrite.Code, a *layout.Allocation, bytes func() string) string {
	if a.Count >= 0 {
		return fmt.Sprint(a.Count)
	}
	return c.Value("udiv i64 %s, %d", bytes(), max(a.Type.Extent, 1))
}

// threadLocal returns a variable of each thread that all instrumented modules share, with its type
// as an operand.
func (x *instrumenter) threadLocal(name, typ string) string {
	if name = "@__dsa_typeart_" + name; !x.defined[name] {
		x.defined[name] = true
		x.editor.Append("%s = linkonce_odr thread_local global %s zeroinitializer", name, typ)
	}
	return x.editor.Pointer(typ) + " " + name
}

func (x *instrumenter) globals(allocations []*layout.Allocation) {
	c, before := x.editor.Code(), x.Registered
	for _, a := range allocations {
		g := &x.m.Globals[a.Site.At]
		plain := !g.Thread && g.Linkage != ir.AvailableExternally && g.Section != "llvm.metadata" && a.Count > 0
		if plain && !x.inAddressSpace(a.Site.At) && x.wants(a) {
			x.register(c, "__typeart_alloc_global", c.Address(a.Site.At), a.Type, fmt.Sprint(a.Count))
		}
	}
	if x.Registered > before {
		name := x.editor.Name()
		x.editor.Define(name, "", c)
		x.editor.Constructor(name, 0)
	}
}

// inAddressSpace reports whether a global variable lies in another address space than the default.
func (x *instrumenter) inAddressSpace(id ir.ID) bool {
	_, rest, _ := strings.Cut(x.m.Text(id), "=")
	for word := range strings.FieldsSeq(rest) {
		if word == "global" || word == "constant" || strings.HasPrefix(word, "addrspace") {
			return word != "global" && word != "constant"
		}
	}
	return false
}
