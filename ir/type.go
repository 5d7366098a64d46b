package ir

import "fmt"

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
	Elem      TypeID // of an array or vector; the result of a function; what a target type is laid out as
	Size      int64  // the distance between array elements; 0 if the type has no size
	StoreSize int64  // the bytes that a store may write
	Align     int64
	Len       int64    // of an array or vector
	Fields    []TypeID // the members of a struct, the parameters of a function
	Offsets   []int64  // of the members
	Name      string   // of a named struct, without % or quotes; the spelling of a TypeOther

	depth   int32 // of the types nested in it
	unsized bool  // it is or holds an opaque struct
}

// Type returns the type with the given id.
func (m *Module) Type(id TypeID) *Type { return m.types.all[id] }

// TypeString returns a type as IR with opaque pointers spells it. Type aliases can make a spelling
// far longer than the input, so one of more than 64 KiB is cut short with "...".
func (m *Module) TypeString(id TypeID) string { return m.types.all.format(id) }

// A typeList holds types by id.
type typeList []*Type

func (l typeList) format(id TypeID) string {
	out := l.append(nil, id)
	if len(out) > maxSpelling {
		out = append(out[:maxSpelling], "..."...)
	}
	return string(out)
}

func (l typeList) append(out []byte, id TypeID) []byte {
	if len(out) > maxSpelling {
		return out
	}
	switch t := l[id]; {
	case t.Kind == TypeVoid:
		return append(out, "void"...)
	case t.Kind == TypeInt:
		return fmt.Appendf(out, "i%d", t.Bits)
	case t.Kind == TypeFloat:
		return append(out, t.Float.String()...)
	case t.Kind == TypePointer && t.AddrSpace != 0:
		return fmt.Appendf(out, "ptr addrspace(%d)", t.AddrSpace)
	case t.Kind == TypePointer:
		return append(out, "ptr"...)
	case t.Kind == TypeArray:
		return l.appendSequence(out, "[", t, "]")
	case t.Kind == TypeVector && t.Scalable:
		return l.appendSequence(out, "<vscale x ", t, ">")
	case t.Kind == TypeVector:
		return l.appendSequence(out, "<", t, ">")
	case t.Kind == TypeFunc:
		return l.appendFields(l.append(out, t.Elem), " (", t, ")")
	case t.Kind == TypeOther:
		return append(out, t.Name...)
	case t.Name != "":
		return append(out, "%"+Quote(t.Name)...)
	case t.Packed && len(t.Fields) == 0:
		return append(out, "<{}>"...)
	case t.Packed:
		return l.appendFields(out, "<{ ", t, " }>")
	case len(t.Fields) == 0:
		return append(out, "{}"...)
	default:
		return l.appendFields(out, "{ ", t, " }")
	}
}

func (l typeList) appendSequence(out []byte, opening string, t *Type, closing string) []byte {
	out = fmt.Appendf(out, "%s%d x ", opening, t.Len)
	out = l.append(out, t.Elem)
	return append(out, closing...)
}

func (l typeList) appendFields(out []byte, opening string, t *Type, closing string) []byte {
	out = append(out, opening...)
	separator := ""
	for _, field := range t.Fields {
		out = l.append(append(out, separator...), field)
		separator = ", "
	}
	if t.Variadic {
		out = append(out, separator+"..."...)
	}
	return append(out, closing...)
}
