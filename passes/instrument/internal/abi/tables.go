// Package abi mirrors what instrumented code shares with the C runtime in internal/tracker: the
// tables that a module brings, the addresses of the shadows, and the events of a trace.
//
// Each struct has the fields of its namesake in the runtime, where they are explained, in the same
// order and with no padding, so that encoding/binary gives the layout that C expects.
package abi

import (
	"cmp"
	"slices"
)

// The shadows, as in 02_shadow.c.
const (
	Granule  = 8       // so many bytes share a cell
	Cells    = 1 << 16 // how many cells there can be, and so the length of a row of answers
	Tags     = 1 << 8  // how many tags of unions there can be
	Granules = 1 << 44 / Granule
	CellsAt  = 0x7f5a3840
	TagsAt   = 2*Granules + 0x80273480
	Passes   = 1 // the answer on which a check goes on

	// VariadicFrameWords is the size of a struct variadic_frame.
	VariadicFrameWords = 9
)

// A Verdict is what holds for a claim at some place in a type.
type Verdict uint16

// The verdicts.
const (
	Wrong Verdict = iota
	Fits
	Aliases
	Untyped
	Extends
	Holds
)

// A Type is what an object can be.
type Type struct {
	Key, Size, Stride    uint64
	Name                 uint32
	FirstPart, PartCount uint32
	BetweenParts         Verdict
	Flags                uint16
	Array                uint64
}

// The flags of a type.
const (
	Overlaps = 1 << iota
	Flexible
	Integers
)

// A Part is a member, the element of an array, or all of a scalar.
type Part struct {
	Offset, Size                   uint64
	Type, Usual                    uint32
	FirstException, ExceptionCount uint32
}

// An Exception is a claim whose verdict at the start of a part is not the usual one.
type Exception struct {
	Claim   uint32
	Verdict Verdict
	Common  uint16
}

// A Claim is a type that some check expects.
type Claim struct {
	Key, FirstScalarKey, Size uint64
	Name, Type, Row           uint32
	Step, Flags               uint16
}

// The flags of a claim.
const (
	Link = 1 << iota
	ByName
	Record
)

// A Use is what the program does with a pointer that is checked.
type Use uint8

// The uses.
const (
	Read Use = iota
	Write
	Keep
	Construct
	Recycle
)

// A Rule is the kind of finding that a check gives.
type Rule uint8

// The rules.
const (
	BadCast Rule = iota
	InactiveMember
	BadCall
	BadArgument
	ShortAllocation
)

// A Check is one place at which a guard is tested.
type Check struct {
	Where, Place, Cast, Line  uint32
	Message, Claim, Extent    uint32
	MemberClaim, MemberOffset uint32
	Use                       Use
	Rule                      Rule
	_                         uint16
}

// An OriginKind says how an object came to be.
type OriginKind uint16

// The kinds of origin.
const (
	Declared OriginKind = iota
	Allocated
	Carved
	Function
	IntegerArgument
	FloatArgument
	OtherArgument
	NoArgument
)

// An Origin is where objects get their type.
type Origin struct {
	Where, Type, Array uint32
	Kind               OriginKind
	Guessed            uint16
}

// A Writer stands for one or more places that write one member of a union.
type Writer struct {
	UnionKey, Members uint64
	Name, Where       uint32
	Places            uint64
}

// A Reader is a member of a union that is read.
type Reader struct {
	UnionKey, Accepts uint64
	Name, Exposed     uint32
}

// A Key leads from the key of a type or a claim to its index.
type Key struct{ Key, Index uint64 }

// SortKeys puts keys in the order in which the runtime searches them.
func SortKeys(keys []Key) {
	slices.SortStableFunc(keys, func(a, b Key) int { return cmp.Compare(a.Key, b.Key) })
}

// The flags of a module.
const (
	HasMain = 1 << iota
	Quiet
	AlwaysTrace
	Verify
	NoPrune
	SmallUnions
)

// Tables are the constant part of a struct module.
type Tables struct {
	Text       []byte
	Types      []Type
	Parts      []Part
	Exceptions []Exception
	Claims     []Claim
	TypeKeys   []Key
	ClaimKeys  []Key
	Checks     []Check
	Origins    []Origin
	Writers    []Writer
	Readers    []Reader

	offsets map[string]uint32
}

// Intern adds a string to the text, once, and returns its offset. That of "" is 0.
func (t *Tables) Intern(s string) uint32 {
	if t.offsets == nil {
		t.offsets = map[string]uint32{"": 0}
		t.Text = []byte{0}
	}
	offset, ok := t.offsets[s]
	if !ok {
		offset = uint32(len(t.Text))
		t.offsets[s] = offset
		t.Text = append(append(t.Text, s...), 0)
	}
	return offset
}
