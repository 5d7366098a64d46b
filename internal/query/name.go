package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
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
	var ranked [4][]target
	for _, id := range l.ids {
		f, in := s.m.Instr(id)
		if f == nil {
			if l.source && s.m.Globals[id].Kind == ir.Func {
				continue
			}
			ranked[2] = append(ranked[2], target{path: globalPath(id), typ: s.Names.Object(id).Type, size: -1})
			continue
		}
		result := target{path: path{f: f, root: ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(id - f.First)}}, size: -1}
		switch address, typ, access := source.Accessed(f, in); {
		case access:
			rank := 1
			if base := source.Decompose(s.m, f, address).Base; base.Kind == ir.GlobalValue || base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca {
				rank = 3
			}
			ranked[rank] = append(ranked[rank], target{path: path{f: f, root: address}, size: cmp.Or(s.m.Type(typ).StoreSize, -1)})
		case in.Op == ir.OpAlloca:
			result.typ = s.Names.Object(id).Type
			ranked[2] = append(ranked[2], result)
		case s.Site(id) != nil && s.m.Type(in.Type).Kind == ir.TypePointer:
			result.typ = s.Names.Object(id).Type
			ranked[0] = append(ranked[0], result)
		case s.m.Type(in.Type).Kind == ir.TypePointer:
			ranked[3] = append(ranked[3], result)
		}
	}
	for _, targets := range ranked {
		if len(targets) > 0 {
			return targets
		}
	}
	return nil
}

// instructions returns the calls and accesses that text names: those of a line or a function, or
// the one that defines FUNCTION:%VALUE.
func (s *Session) instructions(text string) ([]ir.ID, error) {
	n, err := s.parseName(text)
	if err != nil {
		return nil, err
	}
	var ids []ir.ID
	switch {
	case len(n.offsets) > 0:
	case n.line > 0 && len(n.words) == 0:
		var l line
		l, err = s.findLine(n.file, n.line, n.column)
		ids = l.ids
	case n.line == 0 && len(n.words) == 1:
		var bodies []*ir.Function
		bodies, err = s.findBodies(n.file, n.words[0])
		for _, f := range bodies {
			for i := range f.Instrs {
				ids = append(ids, f.First+ir.ID(i))
			}
		}
		return s.touchingMemory(ids), err
	case strings.HasPrefix(n.words[len(n.words)-1], "%"):
		var l *lookup
		l, err = s.findRoot(n, n.words[len(n.words)-1])
		if err == nil {
			for _, t := range l.terms {
				if t.root.Kind == ir.InstrValue {
					ids = append(ids, t.f.First+ir.ID(t.root.N))
				}
			}
		}
	}
	ids = s.touchingMemory(ids)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("%s names no call, load or store: give a line, a function or FUNCTION:%%CALL", text)
	}
	return ids, err
}

func (s *Session) touchingMemory(ids []ir.ID) []ir.ID {
	return slices.DeleteFunc(ids, func(id ir.ID) bool {
		f, in := s.m.Instr(id)
		return f == nil || !touchesMemory(f, in)
	})
}
