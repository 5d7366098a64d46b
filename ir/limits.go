package ir

import "math"

// The limits of the reader, which docs/limits.md states.
const (
	maxText      = math.MaxUint32 - 1 // bytes in all the sources together
	maxNesting   = 1000               // of brackets, and of types within types
	maxTypeSize  = 1 << 61            // bytes: LLVM counts a type's bits in 64 bits
	maxAppended  = 1 << 20            // elements of an appending global that is all zero or undefined
	maxIntBits   = 1 << 23            // LLVM's own limit
	maxAddrSpace = 1<<24 - 1          // LLVM's own limit
)
