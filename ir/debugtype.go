package ir

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// DebugKind tells the kinds of source type apart.
type DebugKind uint8

// The kinds of source type.
const (
	DebugOther   DebugKind = iota // a pointer to a member, an array behind a descriptor
	DebugBasic                    // int, double
	DebugPointer                  // also a reference
	DebugStruct                   // also a class
	DebugUnion                    // also the variants of a Rust enum
	DebugArray
	DebugEnum
	DebugFunction
)

// A DebugType is a type as one file's debug info has it, seen through typedefs and qualifiers. Nil
// stands for void. Package srctype makes one type of those that several files declare.
//
// A declaration is replaced by the definition with its identifier, if any file has one. C types
// have no identifiers. Faulty metadata can make a type contain itself, so bound any walk over one.
type DebugType struct {
	Kind        DebugKind
	Name        string  // that of its typedef, if a struct, union or enum has none of its own
	Identifier  string  // the mangled name of a C++ type
	Size        int64   // in bytes; 0 if unknown
	Encoding    string  // of a basic type, as in the IR: DW_ATE_signed
	Counts      []int64 // of each dimension of an array; -1 if it is not a constant
	Line        int     // where a struct, union or enum is declared
	Vector      bool    // the array is a SIMD vector
	Declaration bool    // its members are unknown
	Unnamed     bool    // it is a struct, union or enum without a name of its own
	Dynamic     bool    // it is a class with virtual functions or bases
	Reference   bool    // the pointer is a C++ reference

	module                        *Module
	node, scope                   MD
	elem, elements, discriminator MD
	membersOnce                   sync.Once
	members                       []DebugMember
	virtualBases                  []*DebugType
}

// A DebugMember is a field or a base class.
type DebugMember struct {
	Name     string
	Offset   int64      // in bytes; of a bit-field, the byte that holds its first bit
	Type     *DebugType // may be nil
	BitField bool
	Base     bool
}

// Elem returns what a pointer points to, the element of an array, or the integer type of an enum.
func (t *DebugType) Elem() *DebugType { return t.module.debugType(t.elem) }

// Members returns those of a struct or union that lie at a fixed offset, in the order of the debug
// info: no static members and no virtual bases. The caller must not change the slice.
func (t *DebugType) Members() []DebugMember {
	t.membersOnce.Do(t.readMembers)
	return t.members
}

// VirtualBases returns the direct virtual bases of a class. Debug info does not give their offsets.
func (t *DebugType) VirtualBases() []*DebugType {
	t.membersOnce.Do(t.readMembers)
	return t.virtualBases
}

// Signature returns the result of a function type, and then its parameters. A last parameter that
// is nil stands for "...".
func (t *DebugType) Signature() []*DebugType {
	if t.Kind != DebugFunction {
		return nil
	}
	return t.module.debugTypes(t.elements)
}

// Enumerator returns the name that an enum gives a value, or "".
func (t *DebugType) Enumerator(value int64) string {
	if t.Kind != DebugEnum {
		return ""
	}
	for _, element := range t.module.tuple(t.elements) {
		if n := t.module.debugNode(element.node); n.value == value {
			return n.name
		}
	}
	return ""
}

// Scopes returns the names of the namespaces and classes around a type, the outermost first.
// Inline and unnamed namespaces are left out, as a programmer leaves them out.
func (t *DebugType) Scopes() []string {
	var names []string
	scope := t.scope
	for range maxNesting {
		n := t.module.debugNode(scope)
		if n.kind != "DINamespace" && n.kind != "DICompositeType" {
			break
		}
		if n.name != "" && !n.exportsSymbols {
			names = append(names, n.name)
		}
		scope = n.scope
	}
	slices.Reverse(names)
	return names
}

func (t *DebugType) readMembers() {
	if t.Kind == DebugStruct || t.Kind == DebugUnion {
		t.addMember(t.discriminator)
		t.module.readNode(t.elements, func(f field) { t.addMember(f.node) })
	}
}

func (t *DebugType) addMember(md MD) {
	m := t.module
	// Most elements of a class are its methods, and their text is long.
	if md == 0 || m.fileOf(md).isKind(md, "!DISubprogram") {
		return
	}
	n := m.debugNode(md)
	member := DebugMember{
		Name:     n.name,
		Offset:   n.offset / 8,
		BitField: n.flags.has("DIFlagBitField"),
		Base:     n.tag == "DW_TAG_inheritance",
	}
	switch {
	case member.Base && n.flags.has("DIFlagVirtual"):
		t.virtualBases = append(t.virtualBases, m.debugType(n.baseType))
		return
	case n.dynamic, n.flags.has("DIFlagStaticMember"):
		return
	case n.tag == "DW_TAG_variant_part":
		member.Type = m.newDebugType(md, &n)
		member.Type.Size = t.Size
	case n.tag == "DW_TAG_member", member.Base:
		member.Type = m.debugType(n.baseType)
	default:
		return
	}
	t.members = append(t.members, member)
}

// debugTypes reads a tuple of types.
func (m *Module) debugTypes(md MD) (types []*DebugType) {
	m.readNode(md, func(f field) { types = append(types, m.debugType(f.node)) })
	return types
}

func (m *Module) debugType(md MD) *DebugType { return m.debugTypeWithin(md, maxNesting) }

// debugTypeWithin looks through at most depth typedefs and qualifiers.
func (m *Module) debugTypeWithin(md MD, depth int) *DebugType {
	if md == 0 || depth < 0 {
		return nil
	}
	return m.debug.types.Get(md, func(md MD) *DebugType {
		n := m.debugNode(md)
		if definition := m.definitionOf(&n); definition != 0 {
			return m.debugTypeWithin(definition, depth-1)
		}
		switch n.tag {
		case "DW_TAG_typedef", "DW_TAG_template_alias":
			return m.debugTypeWithin(n.baseType, depth-1).named(n.name)
		case "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_atomic_type",
			"DW_TAG_immutable_type", "DW_TAG_LLVM_ptrauth_type":
			return m.debugTypeWithin(n.baseType, depth-1)
		}
		return m.newDebugType(md, &n)
	})
}

// named returns t, or a copy with the name of its typedef.
func (t *DebugType) named(name string) *DebugType {
	if t == nil || !t.Unnamed || t.Name != "" {
		return t
	}
	n := t.module.debugNode(t.node)
	n.name = name
	copied := t.module.newDebugType(t.node, &n)
	copied.Unnamed = true
	return copied
}

func (m *Module) newDebugType(md MD, n *debugNode) *DebugType {
	t := &DebugType{
		Kind:          n.debugKind(),
		Name:          n.name,
		Identifier:    n.identifier,
		Size:          bytesOf(min(n.size, math.MaxInt64-7)),
		Encoding:      n.encoding,
		Line:          n.line,
		Vector:        n.flags.has("DIFlagVector"),
		Declaration:   n.flags.has("DIFlagFwdDecl"),
		Dynamic:       n.vtableHolder != 0,
		module:        m,
		node:          md,
		scope:         n.scope,
		elements:      n.elements,
		discriminator: n.discriminator,
	}
	switch t.Kind {
	case DebugPointer:
		t.elem = n.baseType
		t.Size = cmp.Or(t.Size, m.Layout.PointerSize)
		t.Reference = n.tag == "DW_TAG_reference_type" || n.tag == "DW_TAG_rvalue_reference_type"
	case DebugEnum:
		t.elem = n.baseType
		t.Unnamed = t.Name == ""
	case DebugStruct, DebugUnion:
		t.Unnamed = t.Name == ""
	case DebugArray:
		t.elem = n.baseType
		m.readNode(n.elements, func(f field) { t.Counts = append(t.Counts, m.dimension(f.node)) })
	default:
	}
	return t
}

func (n *debugNode) debugKind() DebugKind {
	switch n.tag {
	case "DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type":
		return DebugPointer
	case "DW_TAG_unspecified_type":
		if n.name == "decltype(nullptr)" {
			return DebugPointer
		}
	case "DW_TAG_structure_type", "DW_TAG_class_type":
		return DebugStruct
	case "DW_TAG_union_type", "DW_TAG_variant_part":
		return DebugUnion
	case "DW_TAG_enumeration_type":
		return DebugEnum
	case "DW_TAG_array_type":
		if !n.dynamic {
			return DebugArray
		}
	}
	switch n.kind {
	case "DIBasicType":
		if n.tag == "" || n.tag == "DW_TAG_base_type" {
			return DebugBasic
		}
	case "DISubroutineType":
		return DebugFunction
	}
	return DebugOther
}

// dimension returns the count of a DISubrange, or -1. The lower bound has no default that holds
// for every language.
func (m *Module) dimension(md MD) int64 {
	n := m.debugNode(md)
	switch {
	case n.count.kind == tokInt:
		return max(n.count.num, -1)
	case n.lowerBound.kind == tokInt && n.upperBound.kind == tokInt:
		return max(n.upperBound.num-n.lowerBound.num+1, -1)
	}
	return -1
}
