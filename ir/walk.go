package ir

import "iter"

// Bodies yields the functions that m defines, in order.
func (m *Module) Bodies() iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		for i := range m.Globals {
			if f := m.Globals[i].Body; f != nil && !yield(f) {
				return
			}
		}
	}
}

// NamedCallee returns the global that an instruction of f calls by name, perhaps through a cast.
// It is NoID for a call through a pointer, and for any other instruction.
func (m *Module) NamedCallee(f *Function, in *Instr) ID {
	if !in.Op.IsCall() {
		return NoID
	}
	if callee := m.StripCasts(f, f.Callee(in)); callee.Kind == GlobalValue {
		return ID(callee.N)
	}
	return NoID
}

// CalleeName returns the name of the [Module.NamedCallee], or "".
func (m *Module) CalleeName(f *Function, in *Instr) string {
	if id := m.NamedCallee(f, in); id != NoID {
		return m.Globals[id].Name
	}
	return ""
}
