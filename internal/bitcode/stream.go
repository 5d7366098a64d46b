package bitcode

import (
	"fmt"
	"strings"
)

// The codes that start an entry of a bit stream.
const (
	enterBlock         = 1
	defineAbbreviation = 2
	plainRecord        = 3
	firstAbbreviation  = 4

	topLevelCodeWidth = 2
)

// char6 is the alphabet of strings that take six bits for a character.
const char6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// release returns the major version in an identification block, or 0. LLVM starts the block with
// an abbreviation for an array of char6, and then writes a name such as "LLVM19.1.7". It does
// without the abbreviation if the name has other characters, as "LLVM19.1.7-rust-1.84.0" has.
func (b block) release() int {
	// The abbreviation is the number of its operands, a literal, an array and the array's element.
	r, code := b.firstRecord(5 + 9 + 4 + 4)
	var character func() byte
	switch code {
	case firstAbbreviation:
		character = func() byte { return char6[r.fixed(6)] }
	case plainRecord:
		r.variable(6) // the record's code
		character = func() byte { return byte(r.variable(6)) }
	default:
		return 0
	}
	var name strings.Builder
	for range min(r.variable(6), uint64(len("LLVM100."))) {
		name.WriteByte(character())
	}
	release := 0
	_, _ = fmt.Sscanf(name.String(), "LLVM%d", &release) // other producers have other names
	return release
}

// firstRecord reads up to the first record of a block that starts by defining one abbreviation of
// the given length, and returns the code of that record. The code is 0 for any other block.
func (b block) firstRecord(abbreviationBits int) (r *bitReader, code uint64) {
	r = &bitReader{data: b.data}
	r.fixed(topLevelCodeWidth)
	r.variable(8) // the block's id
	codeWidth := int(min(r.variable(4), 32))
	r.position = 8 * blockHeaderSize
	if r.fixed(codeWidth) != defineAbbreviation {
		return r, 0
	}
	r.position += abbreviationBits
	return r, r.fixed(codeWidth)
}

// A bitReader reads numbers from a bit stream. Past the end it reads zeros.
type bitReader struct {
	data     []byte
	position int // in bits
}

// fixed reads a number of the given width.
func (r *bitReader) fixed(width int) uint64 {
	var n uint64
	for i := range width {
		if index := r.position / 8; index < len(r.data) {
			bit := r.data[index] >> (r.position % 8) & 1
			n |= uint64(bit) << i
		}
		r.position++
	}
	return n
}

// variable reads a number that is written in chunks of the given width. The top bit of a chunk
// says that another follows.
func (r *bitReader) variable(width int) uint64 {
	var n uint64
	for shift := 0; shift < 64; shift += width - 1 {
		n |= r.fixed(width-1) << shift
		if r.fixed(1) == 0 {
			break
		}
	}
	return n
}
