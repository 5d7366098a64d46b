package ir

// An Opcode is the operation of an instruction or a constant.
type Opcode uint8

// The opcodes, each with its operands. [Parse] checks their number and types, and the indices of
// GEPs and aggregates. It does not check a call's arguments against the callee's own parameters.
const (
	OpUnknown Opcode = iota // every value that the instruction mentions

	OpRet         // [value?]
	OpBr          // [dest] or [cond, then, else]
	OpSwitch      // [value, default, (case, dest)...]
	OpIndirectBr  // [address, dests...]
	OpResume      // [value]
	OpUnreachable // []
	OpCatchSwitch // [parent, handlers..., unwind?]
	OpCatchRet    // [pad, dest]
	OpCleanupRet  // [pad, unwind?]
	OpInvoke      // [callee, args..., normal, unwind]
	OpCallBr      // [callee, args..., fallthrough, dests...]

	OpCall       // [callee, args...]
	OpCatchPad   // [args...]
	OpCleanupPad // [args...]
	OpLandingPad // [clauses...]

	OpAlloca    // [count?]
	OpLoad      // [pointer]
	OpStore     // [value, pointer]
	OpCmpXchg   // [pointer, expected, new]
	OpAtomicRMW // [pointer, value]
	OpFence     // []
	OpGEP       // [base, indices...]; a struct index is an IntValue, even if written as a vector
	OpVAArg     // [list]

	OpAdd // [a, b], as for all up to OpFRem
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFNeg // [value]

	OpTrunc // [value], as for all up to OpAddrSpaceCast
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpICmp           // [a, b]
	OpFCmp           // [a, b]
	OpPhi            // [(value, block)...]
	OpSelect         // [cond, a, b]
	OpFreeze         // [value]
	OpExtractValue   // [aggregate, IntValue indices...]
	OpInsertValue    // [aggregate, value, IntValue indices...]
	OpExtractElement // [vector, index]
	OpInsertElement  // [vector, value, index]
	OpShuffleVector  // [a, b, mask]

	OpAggregate    // constant struct, array or vector: [elements...]
	OpString       // constant c"...": see Const.Bytes
	OpSplat        // constant vector: [element]
	OpBlockAddress // constant: [function]
)

var opcodeNames = [...]string{
	OpUnknown: "unknown",
	OpRet:     "ret", OpBr: "br", OpSwitch: "switch", OpIndirectBr: "indirectbr", OpResume: "resume",
	OpUnreachable: "unreachable", OpCatchSwitch: "catchswitch", OpCatchRet: "catchret",
	OpCleanupRet: "cleanupret", OpInvoke: "invoke", OpCallBr: "callbr",
	OpCall: "call", OpCatchPad: "catchpad", OpCleanupPad: "cleanuppad", OpLandingPad: "landingpad",
	OpAlloca: "alloca", OpLoad: "load", OpStore: "store", OpCmpXchg: "cmpxchg", OpAtomicRMW: "atomicrmw",
	OpFence: "fence", OpGEP: "getelementptr", OpVAArg: "va_arg",
	OpAdd: "add", OpSub: "sub", OpMul: "mul", OpUDiv: "udiv", OpSDiv: "sdiv", OpURem: "urem", OpSRem: "srem",
	OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpFAdd: "fadd", OpFSub: "fsub", OpFMul: "fmul", OpFDiv: "fdiv", OpFRem: "frem", OpFNeg: "fneg",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPTrunc: "fptrunc", OpFPExt: "fpext",
	OpFPToUI: "fptoui", OpFPToSI: "fptosi", OpUIToFP: "uitofp", OpSIToFP: "sitofp",
	OpPtrToInt: "ptrtoint", OpPtrToAddr: "ptrtoaddr", OpIntToPtr: "inttoptr",
	OpBitCast: "bitcast", OpAddrSpaceCast: "addrspacecast",
	OpICmp: "icmp", OpFCmp: "fcmp", OpPhi: "phi", OpSelect: "select", OpFreeze: "freeze",
	OpExtractValue: "extractvalue", OpInsertValue: "insertvalue", OpExtractElement: "extractelement",
	OpInsertElement: "insertelement", OpShuffleVector: "shufflevector",
	OpAggregate: "aggregate", OpString: "string", OpSplat: "splat", OpBlockAddress: "blockaddress",
}

// String returns the opcode's keyword.
func (op Opcode) String() string { return opcodeNames[op] }

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return OpRet <= op && op <= OpCallBr }

// IsCall reports whether op is call, invoke or callbr.
func (op Opcode) IsCall() bool { return OpInvoke <= op && op <= OpCall }

// IsBinary reports whether op is an arithmetic or bitwise operation on two operands.
func (op Opcode) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsCast reports whether op is a conversion.
func (op Opcode) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// The predicates of icmp, in [Instr.Sub]. That of an fcmp is not kept.
const (
	EQ = iota + 1
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

// The operations of atomicrmw, in [Instr.Sub].
const (
	RMWOther = iota
	RMWXchg
	RMWAdd
	RMWSub
	RMWAnd
	RMWOr
	RMWXor
)
