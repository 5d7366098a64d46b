package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A lookup finds the terms that the root of an expression stands for.
type lookup struct {
	*Session
	name
	root string

	terms      []term
	partial    bool     // for part of its life the variable is in no value of the IR
	candidates []string // the names that were passed over
}

// findRoot looks for root in the scope of n, then among the globals.
func (s *Session) findRoot(n name, root string) (*lookup, error) {
	functions, err := s.scope(n)
	if err != nil {
		return nil, err
	}
	l := &lookup{Session: s, name: n, root: root}
	for _, f := range functions {
		if strings.HasPrefix(root, "%") {
			l.irValue(f)
		} else if !strings.HasPrefix(root, "@") {
			l.variables(f)
		}
	}
	if len(l.terms) > 0 {
		return l, nil
	}
	if l.partial {
		return nil, errors.New(root + " is optimised away or split up: compile with -O0")
	}
	l.statics(functions)
	if len(l.terms) > 0 {
		return l, nil
	}
	return l, l.globals(functions)
}

func (l *lookup) irValue(f *ir.Function) {
	if v, ok := f.ValueNamed(l.root); ok && v.Kind != ir.BlockValue {
		l.terms = append(l.terms, term{path: path{f: f, root: v}, nameless: true})
		return
	}
	for i := range f.Params {
		l.candidates = append(l.candidates, f.ValueName(ir.Value{Kind: ir.ParamValue, N: int64(i)}))
	}
	for i := range f.Instrs {
		if l.m.Type(f.Instrs[i].Type).Kind == ir.TypePointer {
			l.candidates = append(l.candidates, f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(i)}))
		}
	}
}

// variables adds every value that a variable of f has. Of several variables of one name, a line
// chooses the last that is declared before it.
func (l *lookup) variables(f *ir.Function) {
	var found []ir.DebugVar
	declared := 0
	for _, v := range l.m.Variables(f) {
		if v.Name != l.root {
			l.candidates = append(l.candidates, v.Name)
			continue
		}
		found = append(found, v)
		if v.Line <= l.line {
			declared = max(declared, v.Line)
		}
	}
	own, _ := l.m.Position(f.ID)
	isOwn := func(v ir.DebugVar) bool { return v.Function() == own.Function }
	hidesInlined := l.line == 0 && slices.ContainsFunc(found, isOwn) // f's variable hides those of inlined functions
	for _, v := range found {
		if declared > 0 && v.Line != declared || hidesInlined && !isOwn(v) {
			continue
		}
		if !v.Plain {
			l.partial = true
		} else {
			l.terms = append(l.terms, term{path: path{f: f, root: v.Value}, typ: l.Names.Types().Of(v.Type), stored: v.Address})
		}
	}
}

// statics adds the static variables of some functions.
func (l *lookup) statics(functions []*ir.Function) {
	for _, f := range functions {
		own, ok := l.m.Position(f.ID)
		if !ok {
			continue
		}
		for i := range l.m.Globals {
			if !strings.Contains(l.m.Globals[i].Name, l.root) {
				continue
			}
			if v, ok := l.m.GlobalVariable(ir.ID(i)); ok && v.Name == l.root && v.Function() == own.Function {
				l.global(ir.ID(i))
			}
		}
	}
}

// globals adds the globals of the name. If there is none, the error says what else may have been meant.
func (l *lookup) globals(functions []*ir.Function) error {
	file := l.file
	if len(functions) > 0 || l.line > 0 {
		file = ""
	}
	ids, err := l.findSymbols(anyGlobal, file, l.root)
	for _, id := range ids {
		l.global(id)
	}
	switch {
	case err == nil || strings.HasPrefix(l.root, "@"):
		return err
	case len(functions) == 0 && strings.HasPrefix(l.root, "%"):
		return fmt.Errorf("%s needs its function, as in main:%[1]s", l.root)
	case len(functions) == 0:
		return fmt.Errorf("%w (a local variable is named FUNCTION:%s)", err, l.root)
	}
	function := l.Names.Symbol(functions[0].ID)
	if strings.HasPrefix(l.root, "%") {
		return misspelt(function+" has no value "+l.root, l.root, l.candidates)
	}
	if l.m.Globals[functions[0].ID].Dbg == 0 {
		return fmt.Errorf("%s has no debug info: compile it with -g, or name a value of the IR, as in %[1]s:%%0", function)
	}
	return misspelt(function+" has no variable "+l.root, l.root, l.candidates)
}

// global adds a global: its address if it is named as in the IR, and else the variable.
func (l *lookup) global(id ir.ID) {
	t := term{path: globalPath(id), nameless: true}
	if g := &l.m.Globals[id]; g.Kind == ir.Variable && !strings.HasPrefix(l.root, "@") {
		if v, ok := l.m.GlobalVariable(id); ok && v.Type != nil {
			t.typ = l.Names.Types().Of(v.Type)
			t.stored = true
			t.nameless = false
		} else {
			t.stored = l.m.Type(g.Type).Kind == ir.TypePointer
		}
	}
	l.terms = append(l.terms, t)
}

func globalPath(id ir.ID) path { return path{root: ir.Value{Kind: ir.GlobalValue, N: int64(id)}} }
