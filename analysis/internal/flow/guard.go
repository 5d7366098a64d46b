package flow

import (
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Kind says what a guard claims.
type Kind uint8

// The kinds of guard.
const (
	Cast     Kind = iota // this pointer points to a T
	Member               // this union holds the member that is read
	Call                 // the function behind this pointer has this signature
	Argument             // what was passed is what va_arg, a format or an MPI datatype says
)

var kindNames = map[Kind]string{Cast: "cast", Member: "member", Call: "call", Argument: "argument"}

// String returns "cast", "member", "call" or "argument".
func (k Kind) String() string { return kindNames[k] }

// Status says what is known of a guard.
type Status uint8

// The statuses.
const (
	Open   Status = iota // it is neither proved nor wrong, which is no finding
	Proved               // it holds on each run on which the guards before it held
	Wrong                // there is evidence that it fails
)

var statusNames = map[Status]string{Open: "open", Proved: "proved", Wrong: "wrong"}

// String returns "open", "proved" or "wrong".
func (s Status) String() string { return statusNames[s] }

// A Guard is a place where the program claims a type.
//
//	Kind      Pointer + Offset         Type                  At
//	Cast      the start of the object  what it is used as    the first use after the cast
//	Member    the start of the union   the union             the load
//	Call      the callee               the call's signature  the call
//	Argument  the buffer               its element           the call of scanf or of MPI
//	Argument  none                     what is expected      the call of printf, or the load of va_arg
type Guard struct {
	At     ir.ID // a check goes just before this instruction, which is never a phi
	Kind   Kind
	Status Status

	Pointer ir.Value // an operand that is available at At; it may be null
	Offset  int64
	Type    *srctype.Type // nil if it depends on a format or a datatype that is no constant

	// Of a cast.
	Cast   ir.ID // the instruction with which the pointer got the type; it may be At
	Used   bool  // At reads or writes the object; otherwise it only hands the pointer on
	Extent int64 // the end of the bytes that the uses behind this guard touch, from the start of Type; 0 if none
	Fresh  bool  // the claim gives storage its type: it is an allocation, a constructor or a free list

	Later []Use // the uses behind this one that need no guard of their own

	// Of a member. Members of one type cannot be told apart.
	Member  int    // an index into Type.Members()
	Accepts uint64 // bit i tells that the read is right after a write of member i

	// Of an argument.
	Argument  int      // its index among those of the call, or -1 for va_arg
	Directive string   // "%ld", "MPI_INT" or "va_arg"
	Source    ir.Value // the format, the datatype or the va_list

	Library bool   // it is in a system header, and concerns no type of the user's
	Fault   *Fault // set if the guard is wrong, or breaks only the aliasing rules
}

// A Use is an instruction that relies on the same cast as a guard before it. Its fields are as in [Guard].
type Use struct {
	At      ir.ID
	Pointer ir.Value
	Offset  int64
	Used    bool
	Extent  int64
}

// A Fault is the evidence against a guard.
type Fault struct {
	Place   ir.ID         // the cast or the use; for one in a system header, the call in the user's own code
	Origin  ir.ID         // where the object got its type, the member was written or the argument was passed
	Site    ir.ID         // the allocation of the object, or NoID
	Type    *srctype.Type // of the object, the member, the function or the argument; nil if there is none
	Offset  int64         // where the claimed type would start in the object
	Member  string        // the member that the union holds
	Size    int64         // the bytes of an allocation that is too small, or else 0
	Use     ir.ID         // the use that no test stands before
	Steps   []Step        // from Origin to the guard
	Repeats []ir.ID       // other casts of the same pointer to the same type

	// If the format or the datatype depends on the caller, these stand in for those of the guard.
	Expected  *srctype.Type
	Directive string
	Source    ir.Value // the constant that the caller passes
	Pointer   ir.Value

	Certain  bool // everything that arrives is wrong
	Harmless bool // the layout is right, and only the aliasing rules are broken
}

// A Step is something that happens to a pointer on its way to a guard.
type Step struct {
	Kind StepKind
	At   ir.ID
}

// StepKind says what the instruction of a step does.
type StepKind uint8

// The kinds of step.
const (
	Stored StepKind = iota
	Loaded
	Passed
	Returned
	Tested // a branch tests for a tag that belongs to another type
)

var stepNames = map[StepKind]string{
	Stored: "stored", Loaded: "loaded", Passed: "passed", Returned: "returned", Tested: "tested",
}

// String returns "stored", "loaded", "passed", "returned" or "tested".
func (k StepKind) String() string { return stepNames[k] }

// A UnionWrite is an instruction that makes a member the one that its union holds: a store, or a
// call or store that is given the member's address.
type UnionWrite struct {
	At      ir.ID
	Pointer ir.Value // the union starts at Pointer + Offset
	Offset  int64
	Union   *srctype.Type
	Member  int    // an index into Union.Members(), or -1 if it may be any
	Members uint64 // a bit for each member that it may be
	Lent    bool   // only the address of the member is taken
}

// An Allocation is a call that returns fresh memory.
type Allocation struct {
	At       ir.ID
	Type     *srctype.Type // from the first claim on the result; nil if there is none
	Exact    bool          // it holds just a Type, or an array of them, and nothing larger that starts with one
	Factors  []ir.Value    // arguments whose product, times Multiple, is the size; none if that is not known
	Multiple int64
}
