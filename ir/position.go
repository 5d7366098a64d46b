package ir

import "cmp"

// A Position is a place in the source.
type Position struct {
	File, Dir    string    // Dir is the compiler's working directory
	Line, Column int       // 0 if unknown
	Function     string    // its linkage name, or else its plain name
	InlinedAt    *Position // the call that Function was inlined into
}

// Position returns where a global or an instruction came from, if debug info says so.
func (m *Module) Position(id ID) (Position, bool) {
	if f, in := m.Instr(id); f != nil {
		return m.location(in.Dbg, maxNesting)
	}
	md := m.Globals[id].Dbg
	if m.Globals[id].Kind == Variable {
		md, _ = m.globalVariable(md)
	}
	if md == 0 {
		return Position{}, false
	}
	return *m.scope(md, maxNesting), true
}

// location reads a DILocation, and at most depth of those that it is inlined at.
func (m *Module) location(md MD, depth int) (Position, bool) {
	n := m.debugNode(md)
	if n.kind != "DILocation" || depth < 0 {
		return Position{}, false
	}
	p := *m.scope(n.scope, maxNesting)
	p.Line = n.line
	p.Column = n.column
	if n.inlinedAt != 0 {
		if caller, ok := m.location(n.inlinedAt, depth-1); ok {
			p.InlinedAt = &caller
		}
	}
	return p, true
}

// scope returns the file, line and function of a subprogram, a lexical block or a variable. It looks
// at no more than depth of the scopes around it.
func (m *Module) scope(md MD, depth int) *Position {
	return m.debug.scopes.Get(md, func(md MD) *Position {
		n := m.debugNode(md)
		p := new(Position)
		if n.kind == "DISubprogram" {
			p.Function = cmp.Or(n.linkageName, n.name)
		} else if n.scope != 0 && depth > 0 {
			*p = *m.scope(n.scope, depth-1)
		}
		p.Line = n.line
		if n.file != 0 {
			file := m.debugNode(n.file)
			p.File = file.filename
			p.Dir = file.directory
		}
		return p
	})
}
