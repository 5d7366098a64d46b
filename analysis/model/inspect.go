package model

import (
	"iter"
	"slices"
)

// Has reports whether m has an effect of some kind. A nil model has none.
func (m *Model) Has(kind EffectKind) bool {
	return m != nil && slices.ContainsFunc(m.Effects, func(e Effect) bool { return e.Kind == kind })
}

// Exprs yields every pointer expression in m, the nested ones too. A nil model has none.
func (m *Model) Exprs() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		if m == nil {
			return
		}
		for _, e := range m.Effects {
			if !e.P.walk(yield) || !e.Q.walk(yield) {
				return
			}
		}
	}
}

func (x *Expr) walk(yield func(*Expr) bool) bool {
	if x == nil {
		return true
	}
	if !yield(x) || !x.X.walk(yield) {
		return false
	}
	for _, arg := range x.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// Resolve returns the expression that a local name stands for. Any other x is returned as it is.
func (m *Model) Resolve(x *Expr) *Expr {
	for _, e := range slices.Backward(m.Effects) {
		if x.Kind == Local && e.Kind == Bind && e.Index == x.Index {
			x = e.P
		}
	}
	return x
}

// Allocation returns the "new" expression that m returns, if m returns nothing else, as the model
// of malloc does. It returns nil for any other model, and for a nil one.
func (m *Model) Allocation() *Expr {
	if m == nil {
		return nil
	}
	var fresh *Expr
	for _, e := range m.Effects {
		if e.Kind != Return {
			continue
		}
		result := m.Resolve(e.P)
		if result.Kind != New || fresh != nil {
			return nil
		}
		fresh = result
	}
	return fresh
}

// IsAllocator reports whether m returns only fresh memory.
func (m *Model) IsAllocator() bool { return m.Allocation() != nil }
