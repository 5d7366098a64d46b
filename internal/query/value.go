package query

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Value is the memory that a name leads to. It has several targets when the name stands for
// several values of the IR, as a variable does after optimisation.
type Value struct {
	Name    string
	Partial bool // the optimiser left the variable out of some of its code

	targets []target
}

// A target is one pointer that a name stands for.
type target struct {
	path
	analysis.Pointer
	typ  *srctype.Type // what the source says is there, or nil
	size int64         // the bytes that are named, or wholeObjects
}

// wholeObjects is the size of a target that names all of the objects that it points into.
const wholeObjects = -1

// Value finds the value that text names.
func (s *Session) Value(text string) (*Value, error) {
	n, err := s.parseName(text)
	if err != nil {
		return nil, err
	}
	v := &Value{Name: text}
	targets, err := s.targets(n, v)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		for _, offset := range n.offsets {
			t.offset += offset
			t = target{path: t.load(), size: wholeObjects}
		}
		for _, p := range t.throughVariable(s.Program) {
			t.path = p
			t.Pointer = p.pointer(s.Result)
			v.targets = append(v.targets, t)
		}
	}
	return v, nil
}

// targets evaluates n without its offsets. It is an error only if no value of that name allows it.
func (s *Session) targets(n name, v *Value) ([]target, error) {
	if len(n.words) == 0 {
		l, err := s.findLine(n.file, n.line, n.column)
		targets := s.onLine(l)
		if err == nil && len(targets) == 0 {
			err = fmt.Errorf("%s allocates, reads and writes nothing: name a variable, as in %[1]s:p", v.Name)
		}
		return targets, err
	}
	e, err := parseExpression(n.words[len(n.words)-1])
	if err != nil {
		return nil, err
	}
	l, err := s.findRoot(n, e.root)
	if err != nil {
		return nil, err
	}
	v.Partial = l.partial
	var targets []target
	for _, root := range l.terms {
		if t, failure := root.evaluate(e); failure == nil {
			targets = append(targets, t)
		} else {
			err = cmp.Or(err, failure)
		}
	}
	if len(targets) == 0 {
		return nil, err
	}
	return targets, nil
}

// Objects returns what v may point into.
func (v *Value) Objects() analysis.Objects {
	var all analysis.Objects
	seen := map[*analysis.Objects]bool{}
	for _, t := range v.targets {
		if objects := t.Objects(); !seen[objects] {
			seen[objects] = true
			all.Sites = append(all.Sites, objects.Sites...)
			all.External = all.External || objects.External
		}
	}
	slices.Sort(all.Sites)
	all.Sites = slices.Compact(all.Sites)
	return all
}

// Status returns the worst status of the memory that v names.
func (v *Value) Status() (worst analysis.Status) {
	for _, t := range v.targets {
		status := t.Status()
		if t.size != wholeObjects {
			status = t.StatusOf(t.size)
		}
		worst.Conflict = cmp.Or(worst.Conflict, status.Conflict)
		worst.Cause = cmp.Or(worst.Cause, status.Cause)
	}
	return worst
}

// Flags returns the flags of the nodes that v may point to.
func (v *Value) Flags() (flags analysis.Flags) {
	for _, t := range v.targets {
		flags |= t.Flags()
	}
	return flags
}

// Witness returns a pointer of v and one of w that are related, if there are any.
func (v *Value) Witness(w *Value, related func(p, q analysis.Pointer) bool) (p, q analysis.Pointer, ok bool) {
	for _, a := range v.targets {
		for _, b := range w.targets {
			if related(a.Pointer, b.Pointer) {
				return a.Pointer, b.Pointer, true
			}
		}
	}
	return p, q, false
}

// Functions returns the functions that have v among their values.
func (v *Value) Functions() (ids []ir.ID) {
	for _, t := range v.targets {
		if t.f != nil && !slices.Contains(ids, t.f.ID) {
			ids = append(ids, t.f.ID)
		}
	}
	return ids
}

// Nodes returns the nodes that v points to in g, a graph of the function fn of m.
func (v *Value) Nodes(m *ir.Module, fn ir.ID, g *analysis.Graph) (nodes []int64) {
	for _, t := range v.targets {
		if t.f == nil || t.f.ID == fn {
			for _, c := range t.cells(m, g) {
				nodes = append(nodes, int64(c.Node))
			}
		}
	}
	return nodes
}
