package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A Status says what is wrong with some memory. It is safe if both fields are nil. Equal reasons
// are equal pointers.
type Status struct {
	Conflict *Conflict // two uses may give one byte two types
	Cause    *Cause    // unseen code or a forged address may reach it
}

// A Use is an instruction or initialiser that gives some bytes a type.
type Use struct {
	At           ir.ID
	Type         dsgraph.Scalar
	Offset, Size int64 // the offset is from the start of the object, as far as that is known
}

// Via says what brought the two uses of a conflict together, the strongest evidence first.
type Via = dsgraph.Via

// The kinds of evidence.
const (
	ViaPointer = dsgraph.ViaPointer // both go through one pointer
	ViaCall    = dsgraph.ViaCall    // the pointer is passed to or returned from a function
	ViaCopy    = dsgraph.ViaCopy    // the bytes are copied
	ViaMerge   = dsgraph.ViaMerge   // two pointers are stored in one place
	ViaFold    = dsgraph.ViaFold    // offsets in the object became uncertain
)

// A Conflict is the witness that some memory is not used type-safely.
type Conflict struct {
	A, B   Use
	Beyond bool // A lies past the end of the object, and B has no meaning
	Via    Via
	Join   ir.ID // the instruction that brought A and B together, or NoID
	Site   ir.ID // an allocation whose memory both may touch, or NoID
}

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

// A Cause is the reason that some memory is unknown.
type Cause struct {
	Kind   CauseKind
	At     ir.ID // the instruction or global
	Callee ir.ID // the function or symbol concerned, or NoID
}

// Class is where an object lives.
type Class uint8

// The classes.
const (
	Global Class = iota
	Stack
	Heap
)

// String returns "global", "stack" or "heap".
func (c Class) String() string { return [...]string{"global", "stack", "heap"}[c] }

// A Site is a global variable, an alloca, or a call of an allocator or of an allocation wrapper.
// Its facts cover all calling contexts.
type Site struct {
	At    ir.ID
	Class Class
	Size  int64 // in bytes, or -1 if it is not a constant
	Status
	Escapes  bool // unseen code or a forged address may reach it
	Array    bool // it is indexed by a variable, or a pointer walks through it
	Outlives bool // it is on the stack, and a pointer to it may remain when its function returns
	Wrapper  bool // At calls an allocation wrapper; the allocator's call inside is a site too
	Variable bool // it is an alloca that is only loaded and stored, and no pointer leads to it
}

// An Access is a load, store, cmpxchg or atomicrmw, with the status of the bytes that it may touch.
type Access struct {
	At ir.ID
	Status
	Direct bool // its address is a local or a global, plus offsets
}

// Objects is a set of sites. Memory from a wrapper is named by both of its sites.
type Objects struct {
	Sites    []ir.ID // in order; functions too
	External bool    // add memory from outside the module, and every site that escapes
}

// A Call is an indirect call.
type Call struct {
	At       ir.ID
	Callees  []ir.ID // in order
	External bool    // add functions outside the module, and those whose address escaped
}

// A Field is some bytes of an object that are used alike.
type Field struct {
	Offset, Size int64 // of the first
	Stride       int64 // 0, or the distance at which it repeats
	Count        int64 // how many times it occurs, or -1 if there is no known bound
	Type         dsgraph.Scalar
	At           ir.ID // one use of it
	Status
}

// Flags are the properties of a node, as in classic DSA.
type Flags = dsgraph.Flags

// The flags.
const (
	OnStack    = dsgraph.OnStack    // it holds a stack object
	OnHeap     = dsgraph.OnHeap     // it holds a heap object
	InGlobal   = dsgraph.InGlobal   // it holds a global or a function
	Read       = dsgraph.Read       // it is read
	Modified   = dsgraph.Modified   // it is written
	Array      = dsgraph.Array      // it is indexed by a variable
	Folded     = dsgraph.Folded     // its offsets are not told apart
	Incomplete = dsgraph.Incomplete // a later phase, or code outside, may add to what is known of it
	External   = dsgraph.External   // unseen code may reach it
	Unknown    = dsgraph.Unknown    // it may be memory from no site of the module
	IntToPtr   = dsgraph.IntToPtr   // a pointer to it is made from an integer
	PtrToInt   = dsgraph.PtrToInt   // a pointer to it becomes an integer
)

// A Phase is a stage of the analysis.
type Phase uint8

// The phases.
const (
	Local    Phase = iota // one function alone
	BottomUp              // with the effects of its callees
	TopDown               // and with what all its callers pass it
)

// A Graph is a copy of the data-structure graph of one function.
type Graph struct {
	Nodes  []Node
	Values []Binding // the parameters, instructions and globals that point into it
	Return []Cell
}

// A Cell is a place in a [Graph].
type Cell struct {
	Node   int // indexes Graph.Nodes
	Offset int64
}

// A Binding says where a value may point. A value may have several.
type Binding struct {
	Value ir.Value
	Cell
}

// A Node is a set of objects that the analysis does not tell apart.
type Node struct {
	Flags   Flags
	Size    int64 // the end of its last bounded field
	Period  int64 // 0, or the modulus of its offsets
	Objects *Objects
	Fields  []Field
	Links   []Link
	Status
	FoldedAt ir.ID // the instruction that gave it its period, or NoID
}

// A Link says that the pointer at an offset of a node may point to a cell.
type Link struct {
	Offset int64
	To     Cell
}

// A Step is one line of an explanation.
type Step struct {
	Kind StepKind
	At   ir.ID
}

// StepKind says what the instruction of a [Step] does.
type StepKind uint8

// The kinds of step.
const (
	Allocated StepKind = iota // it is the site of an object
	Passed                    // it is a call that takes or returns the pointer
	Merged                    // it makes two pointers one
	Indexed                   // it makes the offsets in the object uncertain
	Used                      // it gives the bytes a type
	Escaped                   // it hands the object to unseen code
)
