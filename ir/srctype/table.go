package srctype

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/internal/memo"
	"github.com/dsa-analysis/dsa/ir"
)

// A Table holds the source types of one module, each once.
type Table struct {
	m *ir.Module

	types    sync.Map // identity to *Type
	ofDebug  sync.Map // *ir.DebugType to *Type
	ofIR     memo.Map[ir.TypeID, *Type]
	tagged   memo.Map[ir.MD, taggedPlace]
	ofTBAA   sync.Map // ir.MD to *Type
	shapes   sync.Map // shapeQuestion to bool
	records  sync.Map // recordQuestion to *Type
	castable sync.Map // a compile unit to []*Type

	globals []atomic.Pointer[Type] // by ID
	values  []lazyValues           // by the ID of the function
}

type lazyValues struct {
	once   sync.Once
	values *Values
}

// For returns the table of a module. It is the same one each time.
func For(m *ir.Module) *Table {
	return ir.Derived(m, func() *Table {
		n := len(m.Globals)
		return &Table{m: m, globals: make([]atomic.Pointer[Type], n), values: make([]lazyValues, n)}
	})
}

// Module returns the module of the table.
func (tb *Table) Module() *ir.Module { return tb.m }

// An identity is all that makes two declarations the same type.
type identity struct {
	kind   Kind
	coarse bool
	name   string
	size   int64
	elem   *Type
	detail string // the members of a C struct, the parameters of a function
}

// cached returns what a map holds for a key, and calls compute if it holds nothing yet. If several
// goroutines compute at once, all get the same value.
func cached[V any](values *sync.Map, key any, compute func() V) V {
	value, ok := values.Load(key)
	if !ok {
		value, _ = values.LoadOrStore(key, compute())
	}
	return value.(V)
}

// intern returns the type that has the identity of t, which is t if it is the first.
func (tb *Table) intern(t *Type, detail string) *Type {
	key := identity{kind: t.Kind, coarse: t.Coarse, name: t.name, size: t.Size, elem: t.elem, detail: detail}
	return cached(&tb.types, key, func() *Type { return t })
}

// PointerTo returns the type of a pointer to elem.
func (tb *Table) PointerTo(elem *Type) *Type {
	return tb.intern(&Type{Kind: Pointer, Size: tb.m.Layout.PointerSize, elem: elem}, "")
}

// ArrayOf returns the type of an array. A negative length is one that is not known.
func (tb *Table) ArrayOf(elem *Type, length int64) *Type { return tb.array(elem, length, false) }

func (tb *Table) array(elem *Type, length int64, vector bool) *Type {
	if elem == nil {
		elem = tb.other("", 0)
	}
	const maxSize = 1 << 60
	if length < 0 || elem.Size > 0 && length > maxSize/elem.Size {
		length = -1
	}
	t := &Type{Kind: Array, Len: length, Size: max(length, 0) * elem.Size, Coarse: elem.Coarse, Vector: vector, elem: elem}
	return tb.intern(t, fmt.Sprint(length, vector))
}

// Named returns a coarse scalar type with a name to print, such as the "long" that a format asks for.
// It matches every scalar of its kind and size.
func (tb *Table) Named(kind Kind, name string, size int64) *Type {
	return tb.intern(&Type{Kind: kind, name: name, Size: size, Coarse: true}, "")
}

func (tb *Table) other(name string, size int64) *Type {
	return tb.intern(&Type{Kind: Other, name: name, Size: size}, "")
}

// Of returns the type that a declaration in the debug info stands for.
func (tb *Table) Of(d *ir.DebugType) *Type { return tb.of(d, maxDepth) }

func (tb *Table) of(d *ir.DebugType, depth int) *Type {
	if d == nil {
		return nil
	}
	if depth == 0 {
		return tb.other(d.Name, d.Size)
	}
	return cached(&tb.ofDebug, d, func() *Type { return tb.convert(d, depth-1) })
}

func (tb *Table) convert(d *ir.DebugType, depth int) *Type {
	switch d.Kind {
	case ir.DebugBasic:
		return tb.basic(d)
	case ir.DebugEnum:
		return tb.enum(d)
	case ir.DebugPointer:
		if d.Size != tb.m.Layout.PointerSize {
			return tb.other(d.Name, d.Size)
		}
		return tb.PointerTo(tb.of(d.Elem(), depth))
	case ir.DebugArray:
		t := tb.of(d.Elem(), depth)
		if len(d.Counts) == 0 || len(d.Counts) > maxDepth {
			return tb.ArrayOf(t, -1)
		}
		for _, count := range slices.Backward(d.Counts) {
			t = tb.array(t, count, d.Vector)
		}
		return t
	case ir.DebugStruct, ir.DebugUnion:
		return tb.record(d, depth)
	case ir.DebugFunction:
		return tb.function(d, depth)
	default:
		return tb.other(d.Name, d.Size)
	}
}

func (tb *Table) basic(d *ir.DebugType) *Type {
	t := &Type{Kind: Other, name: d.Name, Size: d.Size, Debug: d}
	switch strings.TrimPrefix(d.Encoding, "DW_ATE_") {
	case "float":
		t.Kind = Float
	case "signed", "unsigned", "signed_char", "unsigned_char", "boolean", "UTF":
		t.Kind = Int
	}
	return tb.intern(t, "")
}

func (tb *Table) enum(d *ir.DebugType) *Type {
	t := &Type{Kind: Int, Size: d.Size, Debug: d}
	if d.Unnamed {
		return tb.intern(t, fmt.Sprint("enum", d.Identifier, d.Line))
	}
	t.name = d.Name
	return tb.intern(t, "enum"+d.Identifier)
}

func (tb *Table) function(d *ir.DebugType, depth int) *Type {
	signature := &Signature{}
	for i, part := range d.Signature() {
		switch {
		case i == 0:
			signature.Result = tb.of(part, depth)
		case part == nil:
			signature.Variadic = true
		default:
			signature.Params = append(signature.Params, tb.of(part, depth))
		}
	}
	return tb.funcType(signature, false)
}

func (tb *Table) funcType(s *Signature, coarse bool) *Type {
	detail := fmt.Appendf(nil, "%t %p", s.Variadic, s.Result)
	for _, param := range s.Params {
		detail = fmt.Appendf(detail, " %p", param)
	}
	return tb.intern(&Type{Kind: Func, Coarse: coarse, signature: s}, string(detail))
}

func (tb *Table) record(d *ir.DebugType, depth int) *Type {
	if d.Declaration {
		if definition := tb.definition(d, depth); definition != nil {
			definition.declared.Store(true)
			return definition
		}
	}
	t := &Type{Kind: Struct, Size: d.Size, Opaque: d.Declaration, Debug: d}
	if d.Kind == ir.DebugUnion {
		t.Kind = Union
	}
	if !d.Unnamed {
		t.name = d.Name
	}
	t.readMembers = func() []Member { return tb.members(t) }
	if d.Declaration && d.Identifier != "" {
		// Only some declarations of a class give its size, so that is no part of its identity.
		return cached(&tb.types, identity{detail: d.Identifier}, func() *Type { return t })
	}
	return tb.intern(t, tb.recordDetail(d, depth))
}

// definition returns the struct that a file only declares, if the other files agree on what it is.
func (tb *Table) definition(d *ir.DebugType, depth int) *Type {
	var found *Type
	template, _, _ := strings.Cut(d.Name, "<")
	for _, candidate := range tb.m.Definitions(template) {
		if candidate.Kind != d.Kind || candidate.Name != d.Name {
			continue
		}
		// A class with a mangled name is found by that, unless its definition lacks it.
		lacksIdentifier := candidate.Identifier == "" && candidate.Dynamic
		if d.Identifier != "" && !lacksIdentifier || !slices.Equal(candidate.Scopes(), d.Scopes()) {
			continue
		}
		t := tb.of(candidate, depth)
		if found != nil && found != t {
			return nil
		}
		found = t
	}
	return found
}

// recordDetail tells apart the structs of one name. C++ gives most of them a mangled name. In C, two
// files mean the same struct if its members have the same names and offsets. An unnamed struct also
// needs the same line and member types, because one macro often declares many:
//
//	#define STACK(T) struct { T *start, *top; }
func (tb *Table) recordDetail(d *ir.DebugType, depth int) string {
	// Clang leaves the mangled name out in the one file that has the virtual table of a class.
	if d.Identifier != "" && !d.Dynamic {
		return d.Identifier
	}
	detail := []byte(strings.Join(d.Scopes(), "::"))
	if d.Unnamed {
		detail = fmt.Append(detail, d.Line)
	}
	for _, m := range d.Members() {
		detail = fmt.Appendf(detail, " %s@%d", m.Name, m.Offset)
		if d.Unnamed {
			detail = fmt.Appendf(detail, ":%p", tb.of(m.Type, depth))
		} else if m.Base && m.Type != nil {
			detail = append(detail, m.Type.Name...)
		}
	}
	return string(detail)
}

func (tb *Table) members(t *Type) []Member {
	declared := t.Debug.Members()
	members := make([]Member, 0, len(declared))
	for _, m := range declared {
		member := Member{Name: m.Name, Offset: m.Offset, Type: tb.Of(m.Type), BitField: m.BitField, Base: m.Base}
		if member.IsVTablePointer() {
			member.Type = tb.PointerTo(nil) // the type in the debug info is made up
		}
		if member.Type != nil {
			members = append(members, member)
			t.class = t.class || m.Base || member.IsVTablePointer()
		}
	}
	for _, base := range t.Debug.VirtualBases() {
		if base != nil {
			t.virtualBases = append(t.virtualBases, tb.Of(base))
			t.class = true
		}
	}
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(a.Offset, b.Offset) })
	return members
}

// OfGlobal returns the type of a variable or a function. It is coarse if debug info has none.
func (tb *Table) OfGlobal(id ir.ID) *Type {
	t := tb.globals[id].Load()
	if t == nil {
		t = tb.convertGlobal(id)
		tb.globals[id].Store(t)
	}
	return t
}

func (tb *Table) convertGlobal(id ir.ID) *Type {
	g := &tb.m.Globals[id]
	if g.Kind == ir.Func {
		if t := tb.Of(tb.m.FunctionType(id)); t.Is(Func) {
			return t
		}
	} else if v, ok := tb.m.GlobalVariable(id); ok && v.Plain && v.Type != nil {
		return tb.Of(v.Type)
	}
	return tb.OfIR(g.Type)
}
