package lower

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// An Op is one thing that an instruction, an initialiser or a library function does with memory.
// The operations of a function have no order in time: each may happen at any moment.
type Op struct {
	Kind   OpKind
	Traits Traits
	Cause  CauseKind // of an Escape, and of a Store of the type memory.Foreign
	At     ir.ID     // the instruction or global that it comes from

	Address Pointer
	Value   Pointer
	Result  RootID
	Index   int32

	Bytes
}

// OpKind says what an [Op] does, and so which of its fields apply.
type OpKind uint8

// The kinds of operation.
const (
	// Allocate makes the object of Sites[Index], as in "%p = alloca i32" or a call of malloc.
	Allocate OpKind = iota
	// Free releases the objects at Address.
	Free
	// Load reads Bytes at Address. If Result is set, it gets the address that those bytes hold.
	Load
	// Store writes Bytes at Address. They then hold the addresses in Value, if there are any.
	Store
	// Copy moves Size bytes from Value to Address with their types and addresses, as memcpy does.
	Copy
	// Assign says that the root Result may be any of the addresses in Value.
	Assign
	// Relate says that the distance between the addresses in Value is computed. Adding it to one of
	// them leads to another, so none can be told from the others. If the function itself adds it to
	// a pointer, that is Address, and the refs of the sum leave the distance out.
	Relate
	// Displace says that the root Result is Address plus the integer Value. If
	// only zero ever gets there, it is Address itself.
	Displace
	// Call makes the call Calls[Index].
	Call
	// Return gives Value to the caller, as the lane Index of the result.
	Return
	// Escape hands Value, and all that it reaches, to unseen code.
	Escape
	// Keep says that a library holds on to Address, and may read and write there in any later call.
	// What it does there is in the other operations of the same call.
	Keep
)

// Bytes are those that a Load or a Store uses, as offsets from its address.
type Bytes struct {
	memory.Span
	Type  memory.Scalar // memory.Untyped if they are only moved, filled or compared
	Width int32         // of one scalar; the span's size is a multiple of it
}

// Traits say more about an operation.
type Traits uint8

// The traits.
const (
	// Exposes marks a Load of a number that goes where the analysis does not follow it. If the
	// bytes hold an address, a forged pointer may come to equal that address.
	Exposes Traits = 1 << iota
	// Digits marks a Load that Exposes, or an Escape with the cause Exposed, if the number is hashed,
	// printed or taken apart. Only a forged pointer can then come to equal the address.
	Digits
	// CastOnly goes with Digits if those are taken to come back only by a cast or by scanf: they go
	// straight to a stream, or are the remainder that picks the bucket of a hash table.
	CastOnly
	// Forges marks a Store of a number that may be any exposed address.
	Forges
	// Exact marks an instruction that uses all its bytes, so that they must lie inside the object.
	// A library function may use fewer than its model says.
	Exact
	// Number marks a Store of an integer or a float that may not be zero, although Value does not show it.
	Number
	// OnlyByNumber marks a Displace that happens only if its integer is a number other than zero, and
	// not an address.
	OnlyByNumber
	// Initial marks the Store of an initialiser, which happens before the program runs.
	Initial
)

// CauseKind tells why memory is out of the analysis's sight.
type CauseKind uint8

// The kinds of cause.
const (
	UnseenCall   CauseKind = iota // it reaches a function with neither a body nor a model
	Assembly                      // it reaches inline assembly
	Forged                        // its address is made from an integer of unknown origin
	Exposed                       // its address becomes an integer that a forged address may equal
	Exported                      // code outside the module may name it, or call what is given it
	Library                       // a model says that a library owns it or keeps it
	Variadic                      // it holds the arguments of a variadic call
	UnknownInstr                  // it reaches an instruction that the reader does not know
)
