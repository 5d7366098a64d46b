package dsgraph

import "strconv"

// A Scalar is the type that a slot gives its bytes. The zero Scalar gives none.
type Scalar uint32

// The scalars other than integers.
const (
	Untyped Scalar = iota
	// Bits is an integer constant. It has no type, but must not cover only part of a scalar.
	Bits
	// Fragment is part of a scalar that a copy cut through. It conflicts with every type.
	Fragment
	// Foreign is what a copy brings from an escaped node: any type, but no witness of a conflict.
	Foreign
	Pointer
	Half
	BFloat
	Float
	Double
	FP80
	FP128
	PPCFP128
	firstInt
)

// Int returns the integer type of a width.
func Int(bits int) Scalar { return firstInt + Scalar(bits) }

// IsInt reports whether s is an integer type.
func (s Scalar) IsInt() bool { return s >= firstInt }

// Typed reports whether s is one of LLVM's scalar types.
func (s Scalar) Typed() bool { return s >= Pointer }

var scalarNames = [...]string{
	"untyped", "constant", "fragment", "foreign", "ptr", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128",
}

// String spells s as LLVM does.
func (s Scalar) String() string {
	if s.IsInt() {
		return "i" + strconv.Itoa(int(s-firstInt))
	}
	return scalarNames[s]
}
