// Package ir reads textual LLVM IR, versions 14 to 22, into a compact, immutable [Module].
//
// Typed and opaque pointers read alike: every pointer type is a [TypePointer] without a pointee.
// Function bodies are parsed in parallel and metadata only when it is asked for. Each global and
// instruction keeps its span in the text, so that rewriting a module is a text edit.
//
// A Module may be used from many goroutines.
package ir

import "sync/atomic"

// A Module is one or more files, linked by LLVM's linkage rules.
type Module struct {
	Files   []*File
	Triple  string
	Layout  Layout
	Globals []Global // in file order, one for each symbol after linking

	types  *typeTable
	bodies []*Function // in the order of their ids
	consts [][]Const   // by top-level symbol: see Module.Const
	numIDs int
	units  []*unit
	debug  debugCache
}

// A File is the text of one input.
type File struct {
	Name   string
	Text   string
	Source string // its source_filename, or empty
	Typed  bool   // it uses typed pointers
	Asm    bool   // it has module-level assembly

	Assembly []string // the lines of that assembly

	base  uint32 // the length of the files before it
	nodes nodeIndex
}

// An ID names a global or an instruction. Global i has ID i; instructions follow, in file order.
type ID int32

// NoID stands for no global or instruction.
const NoID ID = -1

// A Span is a range of bytes in a file, and the line that it starts on.
type Span struct {
	Start, End uint32
	Line       int32
}

// GlobalKind tells the kinds of top-level symbol apart.
type GlobalKind uint8

// The kinds of top-level symbol.
const (
	Variable GlobalKind = iota // @g = global i32 0
	Func                       // define or declare
	Alias                      // @a = alias i32, ptr @g
	IFunc                      // @f = ifunc void (), ptr @resolver
)

// Linkage is LLVM's linkage type.
type Linkage uint8

// The linkage types.
const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	LinkOnceODR
	Weak
	WeakODR
	Common
	Appending
	ExternWeak
)

// A Global is a variable, function, alias or ifunc.
type Global struct {
	Name     string // without @, quotes or escapes
	Kind     GlobalKind
	Linkage  Linkage
	Defined  bool // it has an initialiser, a body or a target
	Constant bool
	Thread   bool   // thread_local
	ExtInit  bool   // externally_initialized
	Section  string // empty for the default
	Type     TypeID // the value type; a function type for a function
	Init     Value  // the initialiser, aliasee or resolver
	Body     *Function
	File     int32
	Span     Span
	Dbg      MD
}

// A Function is the body of a definition.
type Function struct {
	ID        ID // of its global
	First     ID // of Instrs[0]
	Params    []Param
	Instrs    []Instr // without debug records and calls of llvm.dbg.*
	Blocks    []Block
	Attached  []Value // its personality, prefix and prologue, which code outside the module may use
	OptNone   bool    // it has the optnone attribute, so its GEPs are as the front end wrote them
	HasPrefix bool    // it has prefix or prologue data, which the program can read next to its address

	operands []Value
	extras   map[uint32]callExtra // by Instr.first
	records  []debugRecord
	module   *Module
	names    atomic.Pointer[localNames] // made on first use
}

// A Param is a formal parameter.
type Param struct {
	Type  TypeID
	ByVal TypeID // the type that byval, inalloca or preallocated names, or NoType
}

// A Block is the instructions Instrs[Start:End] of its function.
type Block struct {
	Start, End int32
}

// An Instr is one instruction. The Opcode constants give the order of its operands.
type Instr struct {
	Op    Opcode
	Sub   uint8 // the predicate of an icmp, the operation of an atomicrmw
	Flags Flags
	Type  TypeID // of the result
	Elem  TypeID // alloca: the allocated type; GEP: the source type; call: the function type
	Span  Span
	Dbg   MD // the !dbg attachment
	TBAA  MD // the !tbaa attachment

	first, count uint32
}

// Flags are the keywords of an instruction that bear on its meaning.
type Flags uint16

// The instruction flags.
const (
	InBounds Flags = 1 << iota
	NUW
	NSW // also nusw
	Exact
	Disjoint
	NonNeg
	Volatile
	Atomic
	MustTail
)

// ValueKind tells how to read [Value.N].
type ValueKind uint8

// The kinds of operand.
const (
	NoValue       ValueKind = iota
	ParamValue              // N indexes Function.Params
	InstrValue              // N indexes Function.Instrs
	GlobalValue             // N indexes Module.Globals; also dso_local_equivalent and no_cfi
	IntValue                // N is the value, sign-extended (true is -1) or saturated to 64 bits
	FloatValue              // a float constant other than +0
	ZeroValue               // null, none, zeroinitializer, +0.0
	UndefValue              // undef, poison
	ConstValue              // an aggregate or a constant expression: see Module.Const
	BlockValue              // N indexes Function.Blocks
	MetadataValue           // a metadata argument
	AsmValue                // inline assembly as a callee; N is 0 if its template is empty
)

// A Value is an operand.
type Value struct {
	Kind ValueKind
	Type TypeID
	N    int64
}

// A Const is an aggregate constant or a constant expression.
type Const struct {
	Op       Opcode // OpAggregate, OpString, OpSplat, OpBlockAddress, or the opcode of an expression
	Flags    Flags
	Elem     TypeID // the source type of a GEP
	Operands []Value
	Text     string // OpString: the text between the quotes, escapes intact
}
