// Package memory has the terms in which memory is described: sets of offsets, spans of bytes and
// scalar types. They are plain values, so code that knows no graph can use them.
//
// The arithmetic errs on the large side. Where a result is no single strided range, it is a range that
// holds the result.
package memory
