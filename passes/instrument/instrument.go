// Package instrument makes a program check, as it runs, the guards that the analysis could not
// prove, and reads the trace of such a run.
//
// The runtime in internal/tracker keeps a shadow that says what source type lies at each address,
// and which member each variant union holds. This package decides what the program must tell it:
//
//   - guards.go and checks.go: the guards that are tested, each with two loads and a comparison;
//   - objectset.go: the objects that can reach one of those, which are the only ones registered;
//   - variables.go, heap.go and copies.go: where those objects begin, end and are overwritten;
//   - unions.go and varargs.go: the members of unions, and the types of variadic arguments;
//   - types.go and verdicts.go: the answers of [srctype.Fits] as tables, so that the runtime
//     needs no rule of its own.
//
// The result is meant to be optimised afterwards. trace.go turns what it records into findings.
package instrument

import (
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"regexp"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/verify"
	"github.com/dsa-analysis/dsa/passes/source"
)

// Options say how much to check, and where findings go. With the zero value, the program prints them
// on standard error, and also writes a trace if DSA_TRACE names a file.
type Options struct {
	NoPrune bool // check the guards that were proved too, and register every object
	Verify  bool // as NoPrune, and record what each access and indirect call reaches

	// Executable says that the module is linked into a program, and not into a shared library. The runtime then
	// starts before any library's constructor can call the module, even if it was compiled with -fPIC.
	Executable bool

	// KeepUnoptimized leaves the mark on functions that were compiled at -O0, so that the optimiser skips them.
	KeepUnoptimized bool

	AlwaysTrace bool   // write dsa.trace if DSA_TRACE is not set
	TracePath   string // write the trace to this file whatever the environment says, and print nothing
}

// A Saving is how many of something pruning removed.
type Saving struct{ Removed, Of int }

// keep counts one place, and returns needed.
func (s *Saving) keep(needed bool) bool {
	s.Of++
	if !needed {
		s.Removed++
	}
	return needed
}

// Savings count places in the program, not executions.
type Savings struct {
	Registrations Saving // of objects
	Checks        Saving // of guards
	Updates       Saving // of the member that a union holds
}

// A Program is an instrumented module.
type Program struct {
	r       *analysis.Result
	m       *ir.Module
	opts    Options
	names   *source.Names
	types   *srctype.Table
	editor  *hook.Editor
	frames  []*survey.Frame
	savings Savings

	allocations []analysis.Allocation
	handles     map[handle]bool
	bookkeeping map[*srctype.Type]bool // the structs of the program's own allocators

	tables      abi.Tables
	typeTable   *typeTable
	descriptor  *descriptor
	fingerprint uint64

	// What the entries of the tables stand for.
	guards  []*analysis.Guard // by check
	origins []ir.ID
	writers []writer
}

var supportedTarget = regexp.MustCompile(`^$|^(x86_64|aarch64)-.*linux(-gnu|-musl)?$`)

// New instruments an analysed module, which must come from one file.
func New(r *analysis.Result, opts Options) (*Program, error) {
	m := r.Module()
	if !supportedTarget.MatchString(m.Triple) {
		return nil, fmt.Errorf("the run-time tracker needs Linux on x86-64 or AArch64, but the target is %s", m.Triple)
	}
	if _, done := m.Lookup(hook.Prefix + "begin"); done {
		return nil, errors.New("the module is already instrumented")
	}
	editor, err := hook.NewEditor(m)
	if err != nil {
		return nil, err
	}
	opts.NoPrune = opts.NoPrune || opts.Verify
	p := &Program{
		r: r, m: m, opts: opts, editor: editor,
		names: source.New(m), types: srctype.For(m), frames: survey.Frames(r),
	}
	p.typeTable = newTypeTable(&p.tables, p.types)
	p.descriptor = newDescriptor(editor)
	p.addOrigin(ir.NoID, abi.Origin{})
	p.instrument()
	return p, nil
}

func (p *Program) instrument() {
	p.findHandles()
	guards := p.chooseGuards()
	objects := p.objectsReaching(guards)
	unions := p.planUnions(guards)

	// Code that is inserted at one place runs in the order of these steps.
	p.passArguments(guards)
	p.registerVariables(objects, unions)
	p.registerBlocks(objects)
	p.checkGuards(guards, objects, unions)
	p.trackUnions(unions)
	p.trackOverwrites(objects)
	if p.opts.Verify {
		verify.Observe(p.editor, p.r, p.frames)
	}
	globals := p.listGlobals(objects, guards)
	threadLocals := p.listThreadLocals(objects)

	p.typeTable.tabulate()
	p.fingerprint = p.hash()
	p.describe(globals, threadLocals, unions)
}

// hash tells this module's events from those of other programs in the same trace. It covers the
// tables, since the flags of the analysis change what the numbers in an event mean.
func (p *Program) hash() uint64 {
	sum := crc64.New(crc64.MakeTable(crc64.ECMA))
	// A hash takes all that it is given.
	_, _ = io.WriteString(sum, p.m.Files[0].Text)
	_, _ = fmt.Fprint(sum, p.tables.Checks, p.tables.Origins, p.tables.Writers, p.opts.NoPrune, p.opts.Verify)
	return sum.Sum64()
}

// Savings returns what pruning saved.
func (p *Program) Savings() Savings { return p.savings }

// WriteIR writes the instrumented module. It may be called once.
func (p *Program) WriteIR(w io.Writer) error { return p.editor.Write(w, !p.opts.KeepUnoptimized) }

// addOrigin returns the index of a new origin.
func (p *Program) addOrigin(at ir.ID, origin abi.Origin) int {
	if at != ir.NoID {
		origin.Where = p.place(at)
	}
	p.origins = append(p.origins, at)
	p.tables.Origins = append(p.tables.Origins, origin)
	return len(p.origins) - 1
}

// text adds a string that the runtime may print.
func (p *Program) text(s string) uint32 { return p.tables.Intern(source.Printable(s)) }

// place returns the text of a position in the source.
func (p *Program) place(at ir.ID) uint32 { return p.text(p.locate(at).String()) }

// locate gives the whole path of a file, since the program may run in any directory.
func (p *Program) locate(at ir.ID) source.Location {
	location := p.names.Locate(at).Own()
	location.File = location.Path()
	return location
}
