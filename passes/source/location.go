package source

import (
	"path/filepath"
	"strconv"

	"github.com/dsa-analysis/dsa/ir"
)

// A Location is a place in the source, or in the IR where there is no debug info.
type Location struct {
	File      string    `json:"file"`
	Dir       string    `json:"directory,omitempty"` // the compiler's working directory
	Line      int       `json:"line"`
	Column    int       `json:"column,omitempty"`
	Function  string    `json:"function,omitempty"`
	IR        bool      `json:"ir,omitempty"`   // File and Line are those of the IR
	Near      bool      `json:"near,omitempty"` // the optimiser dropped the line; this is a neighbour's
	InlinedAt *Location `json:"inlinedAt,omitempty"`
}

// String returns FILE:LINE:COLUMN, without the column if there is none.
func (l Location) String() string {
	s := l.File + ":" + strconv.Itoa(l.Line)
	if l.Column > 0 {
		s += ":" + strconv.Itoa(l.Column)
	}
	return s
}

// Path returns the path by which the compiler opened the file.
func (l Location) Path() string {
	if filepath.IsAbs(l.File) {
		return filepath.Clean(l.File)
	}
	return filepath.Join(l.Dir, l.File)
}

// System reports whether the file is a header of the system or of a standard library.
func (l Location) System() bool {
	return !l.IR && ir.IsSystemFile(l.Path())
}

// Own returns the innermost place on the chain of inlined calls that is not in a system header,
// or l itself if all are.
func (l Location) Own() Location {
	for at := &l; at != nil; at = at.InlinedAt {
		if !at.System() {
			return *at
		}
	}
	return l
}

// Locate returns where a global or an instruction came from.
func (n *Names) Locate(id ir.ID) Location {
	f, in := n.m.Instr(id)
	owner := id
	if f != nil {
		owner = f.ID
	}
	if p, ok := n.position(id); ok {
		return n.located(owner, p)
	}
	if f == nil || n.m.Globals[f.ID].Dbg == 0 {
		return n.LocateIR(id)
	}
	index := int32(id - f.First)
	if in.Op == ir.OpAlloca {
		// The variable may be one of an inlined function, and so in another file than f.
		if v, ok := n.scope(f).variableAt[index]; ok && v.Line > 0 {
			return n.located(owner, v.Position())
		}
	}
	if p, ok := n.neighbour(f, index); ok {
		l := n.located(owner, p)
		l.Near = true
		l.Column = 0
		return l
	}
	return n.LocateIR(id)
}

// LocateIR returns the line of the IR that holds a global or an instruction.
func (n *Names) LocateIR(id ir.ID) Location {
	file, span := n.m.Span(id)
	l := Location{File: file.Name, Line: int(span.Line), IR: true}
	if f, _ := n.m.Instr(id); f != nil {
		l.Function = n.Symbol(f.ID)
	}
	return l
}

// position ignores line 0, which the optimiser gives to code that it merged from several lines.
func (n *Names) position(id ir.ID) (ir.Position, bool) {
	p, ok := n.m.Position(id)
	return p, ok && p.Line > 0
}

// neighbour returns the position of the nearest instruction that has one, or else the function's.
func (n *Names) neighbour(f *ir.Function, index int32) (ir.Position, bool) {
	const reach = 16
	for distance := range int32(reach) {
		for _, i := range [...]int32{index + distance + 1, index - distance - 1} {
			if i < 0 || int(i) >= len(f.Instrs) {
				continue
			}
			if p, ok := n.position(f.First + ir.ID(i)); ok {
				return p, true
			}
		}
	}
	return n.position(f.ID)
}

// located converts a position within the function or global id.
func (n *Names) located(id ir.ID, p ir.Position) Location {
	l := Location{File: p.File, Dir: p.Dir, Line: p.Line, Column: p.Column, Function: Demangle(p.Function)}
	if p.InlinedAt == nil {
		return l
	}
	// The optimiser drops the line of a call when it merges several. The next call out stands in for
	// it, or at last the function that all were inlined into.
	for caller := p.InlinedAt; caller != nil; caller = caller.InlinedAt {
		if caller.Line > 0 {
			l.InlinedAt = new(n.located(id, *caller))
			return l
		}
	}
	if outermost, ok := n.position(id); ok {
		l.InlinedAt = new(n.located(id, outermost))
		l.InlinedAt.Near = true
	}
	return l
}
