package analysis

import (
	"context"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// Options adjust an analysis. The zero value is sound for any module.
type Options struct {
	WholeProgram bool            // code outside the module touches only what it is handed
	NoBounds     bool            // do not assume that accesses stay inside declared arrays
	Models       *model.Table    // nil for model.Builtin()
	Logger       *zerolog.Logger // gets {"phase": NAME, "ms": TIME} at debug level; nil for silence
	Progress     func(phase string, done, total int)
}

// A Result may be used from many goroutines.
type Result struct{ m *ir.Module }

// Analyze analyses m.
func Analyze(ctx context.Context, m *ir.Module, opts Options) (*Result, error) { return &Result{m}, nil }

// Marker returns the marker that a symbol names, mangled or not.
func Marker(symbol string) (string, bool) { return "", false }

func (r *Result) Module() *ir.Module { return r.m }

// Models returns the table that was used.
func (r *Result) Models() *model.Table { return model.Builtin() }

// Closed reports whether outside code is taken to touch only what it is handed.
func (r *Result) Closed() bool { return false }

// Merged lists the functions whose calling contexts were merged.
func (r *Result) Merged() []ir.ID { return nil }

// Sites are in ID order.
func (r *Result) Sites() []Site { return nil }

// Site returns the site at an ID, or nil.
func (r *Result) Site(at ir.ID) *Site { return nil }

// Fields returns the fields of a site, by offset, over all contexts.
func (r *Result) Fields(site ir.ID) []Field { return nil }

// Accesses are in ID order.
func (r *Result) Accesses() []Access { return nil }

// AccessObjects returns what an access may touch. Equal sets are usually one pointer.
func (r *Result) AccessObjects(at ir.ID) *Objects { return &Objects{} }

// Conflicts returns every recorded conflict, also those that are no status's witness.
func (r *Result) Conflicts() []*Conflict { return nil }

// Calls returns the indirect calls in ID order.
func (r *Result) Calls() []Call { return nil }

// Callees returns the functions that any call may run: the direct one, the targets of an indirect
// one, and the callbacks of a modelled one.
func (r *Result) Callees(at ir.ID) Call { return Call{} }

// Reached reports whether an entry point or unseen code may call a function.
func (r *Result) Reached(fn ir.ID) bool { return true }

// Escaped reports whether unseen code may call a function.
func (r *Result) Escaped(fn ir.ID) bool { return true }

// A Pointer is where a value may point, in all contexts of its function.
type Pointer struct{}

// Pointer returns where v, an operand in the function fn (NoID for a global), may point. Any
// pointer-typed value works, and a pointer-sized integer that the analysis followed.
func (r *Result) Pointer(fn ir.ID, v ir.Value) Pointer { return Pointer{} }

// Objects returns the objects that p may point into.
func (p Pointer) Objects() *Objects { return &Objects{} }

// Status returns the worst status of those objects, in the contexts where p points to them.
func (p Pointer) Status() Status { return Status{} }

// StatusOf returns the status of size bytes at p; a negative size means to the end.
func (p Pointer) StatusOf(size int64) Status { return Status{} }

// Flags returns the flags of the nodes.
func (p Pointer) Flags() Flags { return 0 }

// Fields returns the fields of the objects, with offsets from p.
func (p Pointer) Fields() []Field { return nil }

// Offset returns p + n.
func (p Pointer) Offset(n int64) Pointer { return p }

// Load returns where the pointer that is stored at p may point.
func (p Pointer) Load() Pointer { return p }

// MayAlias reports whether p and q may be equal in some context.
func (r *Result) MayAlias(p, q Pointer) bool { return true }

// SameNode reports whether p and q may point into one object.
func (r *Result) SameNode(p, q Pointer) bool { return true }

// ModRef reports whether a call (or load, store) may write and read the objects that p points into.
func (r *Result) ModRef(at ir.ID, p Pointer) (mod, ref bool) { return true, true }

// Graph returns the graph of a function after a phase.
func (r *Result) Graph(fn ir.ID, phase Phase) *Graph { return &Graph{} }

// Explain returns the chain of instructions from a site to its status, or to its folding.
func (r *Result) Explain(site ir.ID) []Step { return nil }

// ExplainAlias returns the chain of instructions that may make p and q point into one object.
func (r *Result) ExplainAlias(p, q Pointer) []Step { return nil }
