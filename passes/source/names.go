// Package source says in the program's own words what the IR says in numbers: where an instruction
// came from, which variable an allocation holds, and which field an access touches.
//
// Everything works without debug info, less well: a position is then a function and a line of IR.
// Metadata is read only for what is asked, so the cost follows the output, not the module.
//
// Names come from the input and may hold any bytes. Pass them through [Printable] for a terminal.
package source

import (
	"sync"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Names finds the source names of one module. It may be used from many goroutines.
type Names struct {
	m      *ir.Module
	scopes sync.Map // from *ir.Function to *scope
}

// New returns the names of m. It reads nothing yet.
func New(m *ir.Module) *Names { return &Names{m: m} }

// Module returns the module whose names these are.
func (n *Names) Module() *ir.Module { return n.m }

// Types returns the source types of the module.
func (n *Names) Types() *srctype.Table { return srctype.For(n.m) }

// Symbol returns the demangled name of a global.
func (n *Names) Symbol(id ir.ID) string { return Demangle(n.m.Globals[id].Name) }

// Callee returns the name of the function that a call names, or "" for any other instruction.
func (n *Names) Callee(call ir.ID) string {
	f, in := n.m.Instr(call)
	if f == nil || !in.Op.IsCall() {
		return ""
	}
	if callee := n.m.StripCasts(f, f.Callee(in)); callee.Kind == ir.GlobalValue {
		return n.Symbol(ir.ID(callee.N))
	}
	return ""
}
