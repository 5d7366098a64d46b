// Package markers evaluates the calls by which a test program states its own expected results.
//
//	MAYALIAS(p, q)   p and q may be equal in some context; so do MUSTALIAS and PARTIALALIAS
//	NOALIAS(p, q)    they are proved to differ in every context
//	TYPESAFE(p)      every object that p may point to is safe
//	TYPEUNSAFE(p)    one of them is not
//
// The alias markers follow the convention of SVF's test suite.
package markers

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// An Assertion is one call of a marker.
type Assertion struct {
	At    ir.ID
	Kind  string // the marker's name, unmangled
	Holds bool
}

// Check evaluates every marker call, in the order of the IR. A call with too few arguments is an error.
func Check(r *analysis.Result) ([]Assertion, error) {
	m := r.Module()
	kinds := map[ir.ID]string{}
	for id := range m.Globals {
		if kind, ok := analysis.Marker(m.Globals[id].Name); ok {
			kinds[ir.ID(id)] = kind
		}
	}
	var assertions []Assertion
	for id := range m.Globals {
		f := m.Globals[id].Body
		if f == nil {
			continue
		}
		for i := range f.Instrs {
			in := &f.Instrs[i]
			if !in.Op.IsCall() {
				continue
			}
			callee := m.StripCasts(f, f.Callee(in))
			kind, ok := kinds[ir.ID(callee.N)]
			if !ok || callee.Kind != ir.GlobalValue {
				continue
			}
			a := Assertion{At: f.First + ir.ID(i), Kind: kind}
			if err := a.evaluate(r, f.ID, f.Args(in)); err != nil {
				return nil, err
			}
			assertions = append(assertions, a)
		}
	}
	return assertions, nil
}

func (a *Assertion) evaluate(r *analysis.Result, fn ir.ID, args []ir.Value) error {
	switch aboutTypes := a.Kind == "TYPESAFE" || a.Kind == "TYPEUNSAFE"; {
	case aboutTypes && len(args) >= 1:
		safe := typesafety.VerdictOf(r.Pointer(fn, args[0]).Status()) == typesafety.Safe
		a.Holds = safe == (a.Kind == "TYPESAFE")
	case len(args) >= 2:
		a.Holds = r.MayAlias(r.Pointer(fn, args[0]), r.Pointer(fn, args[1])) == (a.Kind != "NOALIAS")
	default:
		file, span := r.Module().Span(a.At)
		return &ir.Error{File: file.Name, Line: int(span.Line), Column: 1, Message: a.Kind + " has too few arguments"}
	}
	return nil
}
