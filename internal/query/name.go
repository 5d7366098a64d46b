package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A name is the parts of [FILE:][LINE[:COLUMN]|FUNCTION][:EXPRESSION][:OFFSET...].
type name struct {
	file         string
	line, column int
	words        []string // a function, an expression, or both
	offsets      []int64
}

func (s *Session) parseName(text string) (n name, err error) {
	rest := parts(text)
	if first := unquote(rest[0]); len(rest) > 1 && !strings.HasPrefix(first, "@") && s.isFile(first) {
		n.file = first
		rest = rest[1:]
		n.line, rest = cutPosition(rest)
		if n.line > 0 && s.irFile(n.file) < 0 {
			n.column, rest = cutPosition(rest)
		}
	}
	n.words, n.offsets = cutNumbers(rest)
	size := len(n.words) // of the scope and the expression, where a line is a scope
	if n.line > 0 {
		size++
	}
	if size < 1 || size > 2 || slices.Contains(n.words, "") {
		return n, fmt.Errorf("cannot read %q: expected FILE:LINE, FUNCTION:VARIABLE, FUNCTION:%%VALUE or a global", text)
	}
	return n, nil
}

// scope returns the functions that the last word of n is looked for in; none if it is a global.
func (s *Session) scope(n name) ([]*ir.Function, error) {
	switch {
	case n.line > 0:
		l, err := s.findLine(n.file, n.line, n.column)
		return l.functions, err
	case len(n.words) == 2:
		return s.findBodies(n.file, n.words[0])
	default:
		return nil, nil
	}
}

// onLine returns the memory that a line is about. That is the first there is of: what it allocates
// on the heap, what it accesses through pointers, what it declares, and whatever else it touches.
func (s *Session) onLine(l line) []target {
	var allocated, accessed, declared, touched []target
	for _, id := range l.ids {
		f, in := s.m.Instr(id)
		if f == nil {
			if !l.source || s.m.Globals[id].Kind != ir.Func {
				declared = append(declared, s.objectTarget(id, globalPath(id)))
			}
			continue
		}
		if address, typ, ok := f.Accessed(in); ok {
			t := target{path: path{f: f, root: address}, size: cmp.Or(s.m.Type(typ).StoreSize, wholeObjects)}
			if s.isInVariable(f, address) {
				touched = append(touched, t)
			} else {
				accessed = append(accessed, t)
			}
			continue
		}
		result := path{f: f, root: ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(id - f.First)}}
		switch isPointer := s.m.Type(in.Type).Kind == ir.TypePointer; {
		case in.Op == ir.OpAlloca:
			declared = append(declared, s.objectTarget(id, result))
		case isPointer && s.Site(id) != nil:
			allocated = append(allocated, s.objectTarget(id, result))
		case isPointer:
			touched = append(touched, target{path: result, size: wholeObjects})
		}
	}
	for _, targets := range [...][]target{allocated, accessed, declared} {
		if len(targets) > 0 {
			return targets
		}
	}
	return touched
}

// objectTarget returns the whole object of a site, which p points to.
func (s *Session) objectTarget(site ir.ID, p path) target {
	return target{path: p, typ: s.Names.Object(site).Declared, size: wholeObjects}
}

// isInVariable reports whether an address is that of a global or a local, plus offsets.
func (s *Session) isInVariable(f *ir.Function, address ir.Value) bool {
	base := s.m.Decompose(f, address).Base
	return base.Kind == ir.GlobalValue || base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca
}

// instructions returns the calls and accesses that text names: those of a line or a function, or
// the one that defines FUNCTION:%VALUE.
func (s *Session) instructions(text string) ([]ir.ID, error) {
	n, err := s.parseName(text)
	if err != nil {
		return nil, err
	}
	ids, err := s.codeOf(n)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id ir.ID) bool {
		f, in := s.m.Instr(id)
		return f == nil || !touchesMemory(f, in)
	})
	if len(ids) == 0 && !n.isFunction() {
		return nil, fmt.Errorf("%s names no call, load or store: give a line, a function or FUNCTION:%%CALL", text)
	}
	return ids, nil
}

// isFunction reports whether n, as the name of some code, is that of a whole function.
func (n name) isFunction() bool { return n.line == 0 && len(n.words) == 1 && len(n.offsets) == 0 }

// codeOf returns all the instructions and globals that n names as code.
func (s *Session) codeOf(n name) (ids []ir.ID, err error) {
	switch {
	case len(n.offsets) > 0:
		return nil, nil
	case len(n.words) == 0:
		l, err := s.findLine(n.file, n.line, n.column)
		return l.ids, err
	case n.isFunction():
		bodies, err := s.findBodies(n.file, n.words[0])
		for _, f := range bodies {
			for i := range f.Instrs {
				ids = append(ids, f.First+ir.ID(i))
			}
		}
		return ids, err
	}
	value := n.words[len(n.words)-1]
	if !strings.HasPrefix(value, "%") {
		return nil, nil
	}
	l, err := s.findRoot(n, value)
	if err != nil {
		return nil, err
	}
	for _, t := range l.terms {
		if t.root.Kind == ir.InstrValue {
			ids = append(ids, t.f.First+ir.ID(t.root.N))
		}
	}
	return ids, nil
}
