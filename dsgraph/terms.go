package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// The terms of package memory.
type (
	Offsets = memory.Offsets
	Span    = memory.Span
	Scalar  = memory.Scalar
)

// The constants of package memory.
const (
	Far       = memory.Far
	Infinity  = memory.Infinity
	Untyped   = memory.Untyped
	Bits      = memory.Bits
	Fragment  = memory.Fragment
	Foreign   = memory.Foreign
	Pointer   = memory.Pointer
	Half      = memory.Half
	BFloat    = memory.BFloat
	Float     = memory.Float
	Double    = memory.Double
	FP80      = memory.FP80
	FP128     = memory.FP128
	PPCFP128  = memory.PPCFP128
	maxStride = memory.MaxStride
)

// The sets of package memory.
var (
	Anywhere   = memory.Anywhere
	Everything = memory.Everything
)

// At is [memory.At].
func At(offset int64) Offsets { return memory.At(offset) }

// Range is [memory.Range].
func Range(lo, hi, residue, stride int64) Offsets { return memory.Range(lo, hi, residue, stride) }

// Size is [memory.Size].
func Size(n int64) int32 { return memory.Size(n) }

// GCD is [memory.GCD].
func GCD(a, b int64) int64 { return memory.GCD(a, b) }

// Int is [memory.Int].
func Int(bits int) Scalar { return memory.Int(bits) }

// mod is [memory.Mod].
func mod(a, m int64) int64 { return memory.Mod(a, m) }

// unbounded is [memory.OrInfinity].
func unbounded(n int32) int64 { return memory.OrInfinity(n) }

// bytesBetween is [memory.Between].
func bytesBetween(lo, end int64) Span { return memory.Between(lo, end) }
