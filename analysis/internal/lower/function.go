package lower

import (
	"iter"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A Function is the operations of one body, of one library function, or of the start of the
// program. Nothing changes it once it is made.
type Function struct {
	ID   ir.ID        // of its symbol; NoID for the start of the program
	Body *ir.Function // nil unless it was made from a body

	Ops   []Op
	Roots []Root // by RootID; the first is not used

	Params      []Pointer // where each parameter points
	Rest        Pointer   // where the variadic arguments point
	ResultLanes int       // how many addresses the result can hold

	Calls    []CallSite
	Sites    []Site
	Accesses []Access // in the order of the instructions

	// Sources lists the calls that every result comes from, if each of them may allocate. The
	// function may then be an allocation wrapper.
	Sources []Source

	// CallsUnseen says that it runs unseen code, even if it hands that no address.
	CallsUnseen bool
	// Displaces says that it has a Displace among its operations.
	Displaces bool

	refs   []Ref
	values []Pointer // by valueIndex
}

// A Pointer is where something may point: a short list of refs, which [Function.Refs] gives.
// The zero Pointer is null.
type Pointer struct{ start, end int32 }

// IsNull reports whether p has no refs.
func (p Pointer) IsNull() bool { return p.start == p.end }

// Refs returns the refs of a pointer of f. The caller must not change them.
func (f *Function) Refs(p Pointer) []Ref { return f.refs[p.start:p.end:p.end] }

// PointerOf returns where a parameter or an instruction may point, in any of its lanes. For the
// alloca of a variable, that is where the contents point.
func (f *Function) PointerOf(v ir.Value) Pointer { return f.values[valueIndex(f.Body, v)] }

// StaysInArray reports whether a ref of f keeps its bound when it is stored or passed.
func (f *Function) StaysInArray(r Ref) bool {
	if !r.Bounded() {
		return false
	}
	// An optimiser writes any constant offset that happens to lie in an array as an element of it,
	// so one in the middle may be meant for something else.
	inMiddle := r.Inner.Exact() && r.Inner.Lo != 0 && r.Inner.Lo != r.Bound && !r.Between
	return r.Sealed || !inMiddle || f.Body != nil && f.Body.OptNone
}

// AccessAt returns the index in Accesses of a load, store, cmpxchg or atomicrmw.
func (f *Function) AccessAt(at ir.ID) (int, bool) {
	return slices.BinarySearchFunc(f.Accesses, at, func(a Access, at ir.ID) int { return int(a.At - at) })
}

// Named yields the symbols whose address f takes, each with its root. A function or a literal may
// come more than once.
func (f *Function) Named() iter.Seq2[ir.ID, RootID] {
	return func(yield func(ir.ID, RootID) bool) {
		for i, root := range f.Roots {
			if root.IsSymbol() && !yield(ir.ID(root.Index), RootID(i)) {
				return
			}
		}
	}
}

// valueIndex numbers the values of a body: first its instructions, then its parameters. It returns
// -1 for a constant.
func valueIndex(body *ir.Function, v ir.Value) int32 {
	switch v.Kind {
	case ir.InstrValue:
		return int32(v.N)
	case ir.ParamValue:
		return int32(len(body.Instrs)) + int32(v.N)
	default:
		return -1
	}
}

// A RootID names a root of one function.
type RootID int32

const (
	// NoRoot is the absence of a root.
	NoRoot RootID = 0
	// Computed stands for an integer whose origin is not followed. It may be any exposed address.
	// It has no entry in [Function.Roots].
	Computed RootID = -1
)

// A Root is a pointer that other pointers are offsets from.
type Root struct {
	Kind   RootKind
	Traits RootTraits
	Index  int32 // what it means depends on the kind
	At     ir.ID // the instruction or global that first needed it

	// Back and Ahead are how far the function moves the pointer on purpose, beyond the bytes of its
	// operations; memory.Far is any distance. A caller may pass a pointer into a member array, and
	// these tell whether it leaves that array, as container_of makes it do.
	Back, Ahead int32
}

// RootKind says what a [Root] points to.
type RootKind uint8

// The kinds of root.
const (
	// Internal is a pointer that no value of the IR has, such as one that a model loads.
	Internal RootKind = iota
	// Parameter is the parameter Index, or one lane of it.
	Parameter
	// Instruction is the result of the instruction Index of the body, or one lane of it: an alloca,
	// a load or a call.
	Instruction
	// Global is the address of the symbol Index, which is the same object in every function.
	Global
	// Constant is the address of the function or string literal Index. Nothing is ever written there,
	// so each use may have a root of its own, and the symbol does not tie its users together.
	Constant
	// Static is the library's object number Index, which is the same in every function.
	Static
	// Text is a string that the library owns.
	Text
)

// IsSymbol reports whether the root's Index is the ID of a symbol.
func (r Root) IsSymbol() bool { return r.Kind == Global || r.Kind == Constant }

// IsNumber reports whether the root is an integer that the function makes no pointer from.
func (r Root) IsNumber() bool { return r.Traits&(Integer|FromInteger) == Integer }

// RootTraits say what the function does with a root, besides its operations.
type RootTraits uint8

// The traits of roots.
const (
	FromInteger RootTraits = 1 << iota // a pointer to it is made from an integer
	ToInteger                          // a pointer to it becomes an integer
	Integer                            // it is an integer, or may be one
	Unlisted                           // it may be memory from no site of the module
	Storage                            // it is memory of its own, although no site allocates it
	Arguments                          // it holds the variadic arguments, of any types at any offsets
)

// A CallSite is a call of a function with a body, or a call through a pointer. The calls of
// modelled and unseen functions become other operations.
type CallSite struct {
	At       ir.ID
	Callee   ir.ID     // the function that it names, or NoID
	Target   Pointer   // what it calls through; also set for a Callback that names its callee
	Callback bool      // a library function makes it
	Dispatch *Dispatch // set if Target is loaded through one of the arguments

	Args    []Pointer
	Results []Pointer // one root for each lane; none if the result is not followed

	// plain has a bit for each argument that is a pointer or a plain word; see MayPassNumber.
	plain uint64

	ReturnsPointer bool   // so it is an allocation site if its callee allocates
	Sizes          []Size // of its integer arguments, if it returns a pointer and names its callee
}

// MayPassNumber reports whether argument i may be a number other than zero, although its refs do not show it.
func (call *CallSite) MayPassNumber(i int) bool { return i >= 64 || call.plain&(1<<i) == 0 }

// A Dispatch says that the target of a call is *(*(receiver + Table) + Slot), where the receiver is
// the very pointer that the call passes as one of its arguments.
type Dispatch struct {
	Receiver    int // the index of the argument
	Table, Slot int64
}

// A Size is the value of an integer argument, as a count over the caller's own parameters.
type Size struct {
	Arg   int
	Count model.Count
}

// Class is where an object lives.
type Class uint8

// The classes.
const (
	InGlobal Class = iota
	OnStack
	OnHeap
)

// String returns "global", "stack" or "heap".
func (c Class) String() string { return [...]string{"global", "stack", "heap"}[c] }

// A Site is an alloca, or one object that a call of a library function allocates.
type Site struct {
	At    ir.ID
	Class Class
	Root  RootID // NoRoot for a variable, which no pointer leads to
	Size  int64  // in bytes, or -1 if it is not a constant

	// LibrarySized says that the library chooses the size, as it does for the buffer of a string.
	LibrarySized bool

	// Filled lists, for a variable, the loads from memory whose bytes are moved into it unchanged.
	// Variables that are moved into each other share one list.
	Filled []ir.ID
}

// An Access is a load, store, cmpxchg or atomicrmw.
type Access struct {
	At       ir.ID
	Address  Pointer // null if it uses a variable
	Variable int32   // the index of that variable in Sites, or -1
	Size     int32   // in bytes; memory.Far for a scalable vector
	Direct   bool    // its address is a local or a global, plus offsets
}

// A Source is a call that a function's result comes from.
type Source struct {
	At      ir.ID
	Call    int32       // its index in Calls, or -1 if it calls an allocator of the library
	Size    model.Count // what that allocator is asked for, over the function's parameters
	AtStart bool        // the result is the start of the memory, and not behind a header
}
