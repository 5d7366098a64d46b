package layout

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// The built-in types have the ids of TypeART 2. Those of one family follow each other by size.
const (
	pointerID  = 1
	vtableID   = 2
	voidID     = 3
	boolID     = 5
	charID     = 6
	byteID     = 7
	utfID      = 8
	signedID   = 11
	unsignedID = 16
	floatID    = 21
	complexID  = 26
	firstUser  = 256
)

var builtinNames = [...]string{
	pointerID: "ptr", vtableID: "vtable_ptr", voidID: "void", boolID: "bool", charID: "char", byteID: "unsigned char",
	utfID: "char8_t", "char16_t", "char32_t",
	signedID: "int8_t", "int16_t", "int32_t", "int64_t", "int128_t",
	unsignedID: "uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint128_t",
	floatID: "float8_t", "float16_t", "float", "double", "long double",
	complexID: "float complex", "double complex", "long double complex",
}

// maxExtent keeps sizes from faulty debug info from overflowing.
const maxExtent = 1 << 48

// A table makes each type once.
type table struct {
	m           *ir.Module
	byID        map[int32]*Type
	bySignature map[string]*Type
	fromIR      map[ir.TypeID]*Type
	fromDebug   map[*ir.DebugType]*Type
	named       map[string][]*Type // the structs and unions of the debug info
}

func newTable(m *ir.Module) *table {
	return &table{
		m: m, byID: map[int32]*Type{}, bySignature: map[string]*Type{},
		fromIR: map[ir.TypeID]*Type{}, fromDebug: map[*ir.DebugType]*Type{}, named: map[string][]*Type{},
	}
}

func (tb *table) builtin(id int32, size int64) *Type {
	if tb.byID[id] == nil {
		t := &Type{ID: id, Kind: Builtin, Name: builtinNames[id], Extent: size}
		if id == pointerID || id == vtableID {
			t.Pointers = []int64{0}
		}
		tb.byID[id] = t
	}
	return tb.byID[id]
}

// void is the type of a byte of which nothing is known.
func (tb *table) void() *Type { return tb.builtin(voidID, 1) }

func (tb *table) pointer() *Type { return tb.builtin(pointerID, tb.m.Layout.PointerSize) }

// bytes stands for a scalar that has no built-in type.
func (tb *table) bytes(size int64) *Type {
	if size == 1 {
		return tb.builtin(byteID, 1)
	}
	return tb.array(tb.builtin(byteID, 1), size)
}

// family returns the built-in type of a size, among count of them that double from the smallest.
func (tb *table) family(first int32, count int, smallest, size int64) *Type {
	rank := bits.Len64(uint64((size - 1) / smallest))
	padded := (first == floatID || first == complexID) && rank == count-1 // a long double may have 12 bytes
	if size <= 0 || rank >= count || size != smallest<<rank && !padded {
		return tb.bytes(size)
	}
	return tb.builtin(first+int32(rank), size)
}

func (tb *table) float(size int64) *Type { return tb.family(floatID, 5, 1, size) }

// integer returns the type of an integer whose sign is not known.
func (tb *table) integer(size int64) *Type {
	if size == 1 {
		return tb.builtin(charID, 1)
	}
	return tb.family(signedID, 5, 1, size)
}

// scalar returns the type of some bytes that the program uses as s.
func (tb *table) scalar(s memory.Scalar, size int64) *Type {
	switch {
	case s == memory.Pointer:
		return tb.pointer()
	case s.IsInt():
		return tb.integer(size)
	case s == memory.FP80 && tb.m.Layout.PointerSize == 4:
		return tb.float(12)
	case s == memory.FP80:
		return tb.float(16)
	default:
		return tb.float(size)
	}
}

func (tb *table) array(elem *Type, length int64) *Type {
	if length < 0 || elem.Extent > 0 && length > maxExtent/elem.Extent {
		length = 0
	}
	inner, _ := elem.Element()
	dimension := "[]"
	if length > 0 {
		dimension = "[" + strconv.FormatInt(length, 10) + "]"
	}
	name := inner.Name + dimension + strings.TrimPrefix(elem.Name, inner.Name)
	return tb.intern(&Type{Kind: Array, Name: name, Extent: length * elem.Extent, Elem: elem, Length: length})
}

func (tb *table) vector(elem *Type, length, extent int64) *Type {
	if elem.Kind != Builtin || length <= 0 || length > extent/elem.Extent {
		return tb.bytes(extent) // of bits
	}
	return tb.intern(&Type{Kind: Vector, Name: fmt.Sprintf("<%d x %s>", length, elem.Name), Extent: extent, Elem: elem, Length: length})
}

// intern returns the one type that equals t. Its id is a hash of its names and layout, so it does not
// depend on what else the program holds. Of two types with one hash, the later takes the next id.
func (tb *table) intern(t *Type) *Type {
	signature := fmt.Appendf(nil, "%s %q %q %d %d %t", t.Kind, t.Name, t.Mangled, t.Extent, t.Length, t.Opaque)
	if t.Elem != nil {
		signature = fmt.Appendf(signature, " %d", t.Elem.ID)
	}
	for _, m := range t.Members {
		signature = fmt.Appendf(signature, " %q %d %d", m.Name, m.Offset, m.Type.ID)
	}
	if known := tb.bySignature[string(signature)]; known != nil {
		return known
	}
	hash := fnv.New32a()
	hash.Write(signature)
	for n := hash.Sum32(); t.ID == 0 || tb.byID[t.ID] != nil; n++ {
		t.ID = firstUser + int32(n%(math.MaxInt32-firstUser))
	}
	t.finish()
	tb.byID[t.ID], tb.bySignature[string(signature)] = t, t
	return t
}
