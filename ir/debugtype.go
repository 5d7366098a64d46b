package ir

import (
	"cmp"
	"math"
	"sync"
)

// DebugKind tells the kinds of source type apart.
type DebugKind uint8

// The kinds of source type.
const (
	DebugOther   DebugKind = iota // a function, a pointer to a member, an array behind a descriptor
	DebugBasic                    // int, double
	DebugPointer                  // also a reference
	DebugStruct                   // also a class
	DebugUnion                    // also the variants of a Rust enum
	DebugArray
	DebugEnum
)

// A DebugType is a source type, seen through typedefs and qualifiers. Nil stands for void.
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
	Vector      bool    // the array is a SIMD vector
	Declaration bool    // its members are unknown

	module                        *Module
	elem, elements, discriminator MD
	membersOnce                   sync.Once
	members                       []DebugMember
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
	if t.Kind == DebugStruct || t.Kind == DebugUnion {
		t.membersOnce.Do(func() {
			t.addMember(t.discriminator)
			t.module.readNode(t.elements, func(f field) { t.addMember(f.node) })
		})
	}
	return t.members
}

func (t *DebugType) addMember(md MD) {
	m := t.module
	if md == 0 || m.fileOf(md).isKind(md, "!DISubprogram") { // most elements of a class, and long
		return
	}
	n := m.debugNode(md)
	member := DebugMember{Name: n.name, Offset: n.offset / 8, BitField: n.flags.has("DIFlagBitField"), Base: n.tag == "DW_TAG_inheritance"}
	switch {
	case n.dynamic, n.flags.has("DIFlagStaticMember"), n.flags.has("DIFlagVirtual"):
		return
	case n.tag == "DW_TAG_variant_part":
		member.Type = m.newDebugType(&n)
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
	return m.debug.types.get(md, func(md MD) *DebugType {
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
		return m.newDebugType(&n)
	})
}

// named returns t, or a copy with the name of its typedef.
func (t *DebugType) named(name string) *DebugType {
	if t == nil || t.Name != "" || t.Kind != DebugStruct && t.Kind != DebugUnion && t.Kind != DebugEnum {
		return t
	}
	return &DebugType{
		Kind: t.Kind, Name: name, Identifier: t.Identifier, Size: t.Size, Declaration: t.Declaration,
		module: t.module, elem: t.elem, elements: t.elements,
	}
}

func (m *Module) newDebugType(n *debugNode) *DebugType {
	t := &DebugType{
		Kind: n.debugKind(), Name: n.name, Identifier: n.identifier, Size: bytesOf(min(n.size, math.MaxInt64-7)), Encoding: n.encoding,
		Vector: n.flags.has("DIFlagVector"), Declaration: n.flags.has("DIFlagFwdDecl"),
		module: m, elements: n.elements, discriminator: n.discriminator,
	}
	switch t.Kind {
	case DebugPointer:
		t.elem, t.Size = n.baseType, cmp.Or(t.Size, m.Layout.PointerSize)
	case DebugEnum:
		t.elem = n.baseType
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
	case "", "DW_TAG_base_type":
		if n.kind == "DIBasicType" {
			return DebugBasic
		}
	}
	return DebugOther
}

// dimension returns the count of a DISubrange, or -1. The lower bound has no default that holds
// for every language.
func (m *Module) dimension(md MD) int64 {
	switch n := m.debugNode(md); {
	case n.count.kind == tokInt:
		return max(n.count.num, -1)
	case n.lowerBound.kind == tokInt && n.upperBound.kind == tokInt:
		return max(n.upperBound.num-n.lowerBound.num+1, -1)
	}
	return -1
}

// definitionOf returns the first definition of a type that n only declares, or 0.
func (m *Module) definitionOf(n *debugNode) MD {
	if n.identifier == "" || !n.flags.has("DIFlagFwdDecl") {
		return 0
	}
	m.debug.indexOnce.Do(m.indexDefinitions)
	return m.debug.definitions[n.identifier]
}

func (m *Module) indexDefinitions() {
	definitions := map[string]MD{}
	for _, file := range m.Files {
		for at := range file.nodes.all {
			md := file.nodeAt(at)
			if !file.isKind(md, "!DICompositeType") {
				continue
			}
			n := m.debugNode(md)
			if old, ok := definitions[n.identifier]; !n.flags.has("DIFlagFwdDecl") && (!ok || uint32(md) < uint32(old)) {
				definitions[n.identifier] = md
			}
		}
	}
	m.debug.definitions = definitions
}
