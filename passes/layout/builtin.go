package layout

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// The built-in types have the ids of TypeART 2.
const (
	pointerID   = 1
	vtableID    = 2
	voidID      = 3
	boolID      = 5
	charID      = 6
	byteID      = 7
	firstUserID = 256
)

var builtinNames = map[int32]string{
	pointerID: "ptr", vtableID: "vtable_ptr", voidID: "void", boolID: "bool", charID: "char", byteID: "unsigned char",
	8: "char8_t", 9: "char16_t", 10: "char32_t",
	11: "int8_t", 12: "int16_t", 13: "int32_t", 14: "int64_t", 15: "int128_t",
	16: "uint8_t", 17: "uint16_t", 18: "uint32_t", 19: "uint64_t", 20: "uint128_t",
	21: "float8_t", 22: "float16_t", 23: "float", 24: "double", 25: "long double",
	26: "float complex", 27: "double complex", 28: "long double complex",
}

// A family gives the id of a built-in type by its size. A long double has 12 bytes on 32-bit x86.
type family map[int64]int32

var (
	characters       = family{1: 8, 2: 9, 4: 10}
	signedIntegers   = family{1: 11, 2: 12, 4: 13, 8: 14, 16: 15}
	unsignedIntegers = family{1: 16, 2: 17, 4: 18, 8: 19, 16: 20}
	floats           = family{1: 21, 2: 22, 4: 23, 8: 24, 12: 25, 16: 25}
	complexNumbers   = family{8: 26, 16: 27, 24: 28, 32: 28}
)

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

func (tb *table) ofFamily(f family, size int64) *Type {
	if id, ok := f[size]; ok {
		return tb.builtin(id, size)
	}
	return tb.bytes(size)
}

// integer returns the type of an integer whose sign is not known.
func (tb *table) integer(size int64) *Type {
	if size == 1 {
		return tb.builtin(charID, 1)
	}
	return tb.ofFamily(signedIntegers, size)
}

// scalar returns the type of some bytes that the program uses as s.
func (tb *table) scalar(s memory.Scalar, size int64) *Type {
	switch {
	case s == memory.Pointer:
		return tb.pointer()
	case s.IsInt():
		return tb.integer(size)
	case s == memory.FP80 && tb.m.Layout.PointerSize == 4: // its 10 bytes are padded
		return tb.ofFamily(floats, 12)
	case s == memory.FP80:
		return tb.ofFamily(floats, 16)
	default:
		return tb.ofFamily(floats, size)
	}
}
