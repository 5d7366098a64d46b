package source

import (
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A scope is the variables of one function, by the values that hold them.
type scope struct {
	m         *ir.Module
	f         *ir.Function
	variables []ir.DebugVar
	addresses map[int32]ir.DebugVar // by the index of the alloca
	regions   map[valueKey][]region // what the variables say that a value points to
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
	const maxNames = 4 // inlining gives one value the names of many parameters
	s := &scope{m: m, f: f, variables: m.Variables(f), addresses: map[int32]ir.DebugVar{}, regions: map[valueKey][]region{}}
	for _, v := range s.variables {
		key := keyOf(v.Value)
		if !v.Plain || v.Type == nil || v.Name == "" || len(s.regions[key]) == maxNames {
			continue
		}
		switch {
		case v.Value.Kind != ir.InstrValue && v.Value.Kind != ir.ParamValue:
		case v.Address:
			if _, seen := s.addresses[int32(key.n)]; !seen && key.kind == ir.InstrValue {
				s.addresses[int32(key.n)] = v
			}
			s.regions[key] = append([]region{{expr: v.Name, typ: v.Type}}, s.regions[key]...)
		case v.Type.Kind == ir.DebugPointer:
			s.regions[key] = append(s.regions[key], region{expr: v.Name, pointer: true, typ: v.Type.Elem()})
		}
	}
	return s
}

// record finds the struct of a view among those that the function casts to or has variables of.
func (s *scope) record(v view) *ir.DebugType {
	named := func(t *ir.DebugType) *ir.DebugType {
		if t != nil && t.Kind == ir.DebugPointer {
			t = t.Elem()
		}
		if t != nil && t.Kind == ir.DebugStruct && !t.Declaration && v.names(t) {
			return t
		}
		return nil
	}
	for _, variable := range s.variables {
		if t := named(variable.Type); t != nil {
			return t
		}
	}
	for _, cast := range s.m.CastTypes(s.f) {
		if t := named(cast); t != nil {
			return t
		}
	}
	return nil
}

// A view is the struct that the IR itself says an access goes through: by TBAA, or by a GEP's type.
type view struct {
	record string // its source name; empty if there is no view
	size   int64  // 0 if only the name is known
	offset int64  // of the access in it
}

// names reports whether t has the view's name. Debug info has no scopes in names, and the view
// has no template arguments.
func (v view) names(t *ir.DebugType) bool {
	name, _, _ := strings.Cut(t.Name, "<")
	record, _, _ := strings.Cut(v.record, "<")
	return name != "" && (record == name || strings.HasSuffix(record, "::"+name))
}

// admits reports whether the access may be one of the field f. Linking merges IR structs that
// have one layout, so a struct of the right size will do.
func (v view) admits(f Field) bool {
	for _, t := range f.records {
		if v.names(t) || v.size > 0 && v.size == t.Size {
			return true
		}
	}
	return v.record == ""
}
