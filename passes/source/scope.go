package source

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A scope is the variables of one function, by the values that hold them.
type scope struct {
	m          *ir.Module
	types      *srctype.Table
	f          *ir.Function
	variableAt map[int32]ir.DebugVar // by the index of its alloca
	holders    map[valueKey][]holder // the variables that a value is, or is the address of
}

// A holder is a variable that debug info ties to a value.
type holder struct {
	name      string
	declared  *ir.DebugType
	isAddress bool // the value points to the variable; else the variable is a pointer with that value
}

// A valueKey is a value without its type.
type valueKey struct {
	kind ir.ValueKind
	n    int64
}

func keyOf(v ir.Value) valueKey { return valueKey{v.Kind, v.N} }

func (n *Names) scope(f *ir.Function) *scope {
	cached, ok := n.scopes.Load(f)
	if !ok {
		cached, _ = n.scopes.LoadOrStore(f, newScope(n.m, f))
	}
	return cached.(*scope)
}

func newScope(m *ir.Module, f *ir.Function) *scope {
	s := &scope{m: m, types: srctype.For(m), f: f, variableAt: map[int32]ir.DebugVar{}, holders: map[valueKey][]holder{}}
	for _, v := range m.Variables(f) {
		isLocal := v.Value.Kind == ir.InstrValue || v.Value.Kind == ir.ParamValue
		if isLocal && v.Plain && v.Type != nil && v.Name != "" {
			s.add(v)
		}
	}
	return s
}

func (s *scope) add(v ir.DebugVar) {
	const maxNames = 4 // inlining gives one value the names of many parameters
	key := keyOf(v.Value)
	if len(s.holders[key]) == maxNames {
		return
	}
	h := holder{name: v.Name, declared: v.Type, isAddress: v.Address}
	switch {
	case v.Address:
		if _, seen := s.variableAt[int32(key.n)]; !seen && key.kind == ir.InstrValue {
			s.variableAt[int32(key.n)] = v
		}
		s.holders[key] = slices.Insert(s.holders[key], 0, h) // its own name beats that of a pointer to it
	case v.Type.Kind == ir.DebugPointer:
		s.holders[key] = append(s.holders[key], h)
	}
}
