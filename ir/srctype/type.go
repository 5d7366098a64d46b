// Package srctype holds all that concerns the types of the source program.
//
// Types come from debug info. Without it they come from TBAA tags or from the IR, and are coarse:
// they tell a layout, but not what a pointer points to, and their names cannot be trusted, since a
// linker gives one name to all structs of one shape.
//
// [For] returns the [Table] of a module. In it, a type that several files declare is one *Type, so
// types are compared with ==. Nil stands for void. Typedefs and qualifiers are looked through.
//
//   - [Type.At] finds the member at an offset.
//   - [Fits] decides whether an object may be used as some type at an offset.
//   - [Table.Values] gives the declared type of each value of a function.
//
// Everything is read on demand, and may be used from many goroutines.
package srctype

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/ir"
)

// maxDepth bounds walks over types, which faulty debug info can make endless.
const maxDepth = 64

// Kind tells the kinds of type apart.
type Kind uint8

// The kinds of type.
const (
	Other   Kind = iota // a complex number, a pointer to a member: its bytes are not looked into
	Int                 // also a character, a bool and an enum
	Float               // float, double
	Pointer             // also a reference
	Struct              // also a class
	Union
	Array // also a SIMD vector; int[2][3] is an array of arrays
	Func
)

// A Type is a type of the source program. Callers must not change it.
type Type struct {
	Kind   Kind
	Size   int64 // in bytes; 0 if unknown
	Len    int64 // of an array; -1 if it is not a constant
	Opaque bool  // no file gives its members; with a size, it is a class whose debug info is elsewhere
	Coarse bool  // it comes from the IR or from TBAA
	Vector bool  // it is an array that is a SIMD vector

	// Debug is one of its declarations in the debug info. It is nil for a pointer, an array, a function
	// and a coarse type, and for a scalar that this package was asked for by name.
	Debug *ir.DebugType

	declared  atomic.Bool
	name      string
	elem      *Type
	signature *Signature

	membersOnce  sync.Once
	readMembers  func() []Member
	members      []Member
	virtualBases []*Type
	class        bool // it has a base or a virtual function
}

// A Member is a field or a base class.
type Member struct {
	Name     string // empty for a base, and for a member of a coarse type
	Offset   int64  // in bytes; of a bit-field, the byte that holds its first bit
	Type     *Type  // never nil
	BitField bool
	Base     bool
}

// IsVTablePointer reports whether m is the hidden member that virtual calls go through.
func (m *Member) IsVTablePointer() bool { return strings.HasPrefix(m.Name, "_vptr") }

// A Signature is what a function takes and returns.
type Signature struct {
	Result   *Type
	Params   []*Type
	Variadic bool // it ends in "...", or has no prototype
}

// Is reports whether t is of a kind. Void is of none.
func (t *Type) Is(kind Kind) bool { return t != nil && t.Kind == kind }

// IsRecord reports whether t is a struct, a class or a union.
func (t *Type) IsRecord() bool { return t.Is(Struct) || t.Is(Union) }

// IsScalar reports whether t is an integer, a float or a pointer.
func (t *Type) IsScalar() bool { return t.Is(Int) || t.Is(Float) || t.Is(Pointer) }

// WasDeclared reports whether, among the declarations that were read so far, one has only the name of t.
func (t *Type) WasDeclared() bool { return t.declared.Load() }

// IsEnum reports whether t is an enum.
func (t *Type) IsEnum() bool { return t.Is(Int) && t.Debug != nil && t.Debug.Kind == ir.DebugEnum }

// IsByte reports whether t is a character type or std::byte, through which any object may be used.
func (t *Type) IsByte() bool {
	if !t.Is(Int) || t.Size != 1 {
		return false
	}
	if t.IsEnum() {
		return t.Debug.Identifier == "_ZTSSt4byte"
	}
	return t.name != "bool" && t.name != "_Bool"
}

// IsClass reports whether t has a base or a virtual function. Such a type matches by name only.
func (t *Type) IsClass() bool {
	t.Members()
	return t != nil && t.class
}

// IsPolymorphic reports whether objects of t start with a pointer to their virtual functions.
func (t *Type) IsPolymorphic() bool {
	path := t.At(0, Scalar{Kind: Pointer})
	last := path.Member()
	return last != nil && last.IsVTablePointer()
}

// IsEmpty reports whether t is a struct without data, such as an allocator or a tag class.
func (t *Type) IsEmpty() bool { return t.isEmpty(maxDepth) }

func (t *Type) isEmpty(depth int) bool {
	if !t.Is(Struct) || t.Size > 1 || t.Opaque && t.Size == 0 || depth == 0 {
		return false
	}
	return !slices.ContainsFunc(t.Members(), func(m Member) bool { return !m.Type.isEmpty(depth - 1) })
}

// SaysNothing reports whether a pointer to t makes no claim about the object: t is void, a byte, an
// empty class, or a struct that is never defined.
func (t *Type) SaysNothing() bool {
	t = t.Innermost()
	return t == nil || t.IsByte() || t.Opaque && t.Size == 0 || t.IsEmpty() || t.Kind == Other
}

// Elem returns what a pointer points to, or the element of an array. It is nil for other types.
func (t *Type) Elem() *Type {
	if t == nil {
		return nil
	}
	return t.elem
}

// Innermost returns the element of an array behind all its dimensions, or else t.
func (t *Type) Innermost() *Type {
	for t.Is(Array) {
		t = t.elem
	}
	return t
}

// Signature returns that of a function type, or nil.
func (t *Type) Signature() *Signature {
	if t == nil {
		return nil
	}
	return t.signature
}

// Members returns the bases and fields of a struct or union that lie at a fixed offset, in the order
// of their offsets.
func (t *Type) Members() []Member {
	if t == nil || t.readMembers == nil {
		return nil
	}
	t.membersOnce.Do(func() { t.members = t.readMembers() })
	return t.members
}

// VirtualBases returns the virtual bases of a class and of its bases. Where they lie depends on the
// class of the whole object, and debug info does not tell.
func (t *Type) VirtualBases() []*Type {
	var all []*Type
	seen := map[*Type]bool{}
	var visit func(*Type)
	visit = func(class *Type) {
		if seen[class] {
			return
		}
		seen[class] = true
		for _, m := range class.Members() {
			if m.Base {
				visit(m.Type)
			}
		}
		for _, base := range class.virtualBases {
			if !slices.Contains(all, base) {
				all = append(all, base)
			}
			visit(base)
		}
	}
	if t.IsClass() {
		visit(t)
	}
	return all
}

// DerivesFrom reports whether base is t, or one of its bases at any depth.
func (t *Type) DerivesFrom(base *Type) bool { return t.derivesFrom(base, maxDepth) }

func (t *Type) derivesFrom(base *Type, depth int) bool {
	if t == base || !t.IsClass() || depth == 0 {
		return t == base
	}
	for _, m := range t.Members() {
		if m.Base && m.Type.derivesFrom(base, depth-1) {
			return true
		}
	}
	return slices.ContainsFunc(t.virtualBases, func(v *Type) bool { return v.derivesFrom(base, depth-1) })
}

// Flexible reports whether t ends in an array that may reach past its size: one of no, unknown or
// a single element.
func (t *Type) Flexible() bool {
	for range maxDepth {
		members := t.Members()
		if !t.Is(Struct) || len(members) == 0 {
			break
		}
		t = members[len(members)-1].Type
	}
	return t.Is(Array) && t.Len <= 1
}
