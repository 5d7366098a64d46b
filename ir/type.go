package ir

import (
	"fmt"
	"strings"
)

// A TypeID names a type of a module. Equal types have equal ids. Ids may differ between runs.
type TypeID int32

// NoType is the absence of a type.
const NoType TypeID = 0

// TypeKind tells the kinds of type apart.
type TypeKind uint8

// The kinds of type.
const (
	TypeVoid    TypeKind = iota // void, and NoType
	TypeInt                     // i32
	TypeFloat                   // double
	TypePointer                 // ptr, i8*
	TypeArray                   // [4 x i32]
	TypeVector                  // <4 x i32>
	TypeStruct                  // { i32, ptr }, %struct.S
	TypeFunc                    // i32 (ptr, ...)
	TypeOther                   // label, token, metadata, x86_amx, target("name")
)

// FloatKind tells the floating-point formats apart.
type FloatKind uint8

// The floating-point formats.
const (
	Half FloatKind = iota
	BFloat
	Float
	Double
	FP80
	FP128
	PPCFP128
)

var floatNames = [...]string{"half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"}

// String returns the format's keyword.
func (k FloatKind) String() string { return floatNames[k] }

// A Type is an LLVM type, laid out by the module's data layout. Sizes and offsets are in bytes.
type Type struct {
	Kind      TypeKind
	Float     FloatKind
	Packed    bool
	Variadic  bool
	Scalable  bool  // it is or holds a vscale vector; its sizes are those for vscale 1
	Opaque    bool  // a named struct without a body
	Bits      int32 // of an integer, float or pointer
	AddrSpace int32
	Elem      TypeID // of an array or vector; the result of a function
	Size      int64  // the distance between array elements; 0 if the type has no size
	StoreSize int64  // the bytes that a store may write
	Align     int64
	Len       int64    // of an array or vector
	Fields    []TypeID // the members of a struct, the parameters of a function
	Offsets   []int64  // of the members
	Name      string   // of a named struct, without % or quotes; the spelling of a TypeOther

	depth int32 // of the types nested in it
}

// Type returns the type with the given id.
func (m *Module) Type(id TypeID) *Type { return m.types.all[id] }

// TypeString returns a type as IR with opaque pointers spells it.
func (m *Module) TypeString(id TypeID) string { return typeList(m.types.all).format(id) }

// A typeList holds types by id.
type typeList []*Type

func (l typeList) format(id TypeID) string {
	switch t := l[id]; t.Kind {
	case TypeVoid:
		return "void"
	case TypeInt:
		return fmt.Sprintf("i%d", t.Bits)
	case TypeFloat:
		return t.Float.String()
	case TypePointer:
		if t.AddrSpace != 0 {
			return fmt.Sprintf("ptr addrspace(%d)", t.AddrSpace)
		}
		return "ptr"
	case TypeArray:
		return fmt.Sprintf("[%d x %s]", t.Len, l.format(t.Elem))
	case TypeVector:
		if t.Scalable {
			return fmt.Sprintf("<vscale x %d x %s>", t.Len, l.format(t.Elem))
		}
		return fmt.Sprintf("<%d x %s>", t.Len, l.format(t.Elem))
	case TypeStruct:
		return l.formatStruct(t)
	case TypeFunc:
		return l.format(t.Elem) + " (" + l.formatFields(t) + ")"
	default:
		return t.Name
	}
}

func (l typeList) formatStruct(t *Type) string {
	if t.Name != "" {
		return "%" + Quote(t.Name)
	}
	body := "{}"
	if len(t.Fields) > 0 {
		body = "{ " + l.formatFields(t) + " }"
	}
	if t.Packed {
		return "<" + body + ">"
	}
	return body
}

func (l typeList) formatFields(t *Type) string {
	parts := make([]string, 0, len(t.Fields)+1)
	for _, field := range t.Fields {
		parts = append(parts, l.format(field))
	}
	if t.Variadic {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}
