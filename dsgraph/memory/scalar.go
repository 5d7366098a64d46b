package memory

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

	firstInt // an integer type is this plus its width
)

// Int returns the integer type of a width.
func Int(bits int) Scalar { return firstInt + Scalar(bits) }

// IsInt reports whether s is an integer type.
func (s Scalar) IsInt() bool { return s >= firstInt }

// Typed reports whether s is one of LLVM's scalar types.
func (s Scalar) Typed() bool { return s != Untyped && s != Bits && s != Fragment && s != Foreign }

// Refines reports whether s says all that t says about the same bytes, and more.
func (s Scalar) Refines(t Scalar) bool {
	return t == Untyped && s != Untyped || t == Bits && s.Typed()
}

var scalarNames = [...]string{
	Untyped:  "untyped",
	Bits:     "constant",
	Fragment: "fragment",
	Foreign:  "foreign",
	Pointer:  "ptr",
	Half:     "half",
	BFloat:   "bfloat",
	Float:    "float",
	Double:   "double",
	FP80:     "x86_fp80",
	FP128:    "fp128",
	PPCFP128: "ppc_fp128",
}

// String spells s as LLVM does.
func (s Scalar) String() string {
	if s.IsInt() {
		return "i" + strconv.Itoa(int(s-firstInt))
	}
	return scalarNames[s]
}
