package ir

import "math"

// MaxText is the most bytes that the sources of a module may have together.
const MaxText = math.MaxUint32 - 1

// The other limits of the reader, which docs/limits.md states.
const (
	maxSpelling  = 1 << 16   // bytes in the spelling of a type
	maxNesting   = 1000      // of brackets, and of types within types
	maxTypeSize  = 1 << 61   // bytes: LLVM counts a type's bits in 64 bits
	maxAppended  = 1 << 20   // elements of an appending global that is all zero or undefined
	maxIntBits   = 1 << 23   // LLVM's own limit
	maxAddrSpace = 1<<24 - 1 // LLVM's own limit
)
