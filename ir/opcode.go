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

// A trait is something that a group of opcodes has in common.
type trait uint16

const (
	terminates   trait = 1 << iota // it ends a block
	calls                          // it has a callee and arguments
	catches                        // it starts the handler of an exception
	usesMemory                     // it allocates, reads, writes or orders memory
	computes                       // its result depends only on its operands, so it may be a constant expression
	isBinary                       // it is arithmetic on two operands of one type
	takesFloats                    // it is arithmetic or a comparison on floats
	isCast                         // it converts one operand
	onlyConstant                   // it is a kind of constant, and no instruction
)

var opcodes = [...]struct {
	keyword string
	traits  trait
}{
	OpUnknown:        {"unknown", 0},
	OpRet:            {"ret", terminates},
	OpBr:             {"br", terminates},
	OpSwitch:         {"switch", terminates},
	OpIndirectBr:     {"indirectbr", terminates},
	OpResume:         {"resume", terminates},
	OpUnreachable:    {"unreachable", terminates},
	OpCatchSwitch:    {"catchswitch", terminates},
	OpCatchRet:       {"catchret", terminates},
	OpCleanupRet:     {"cleanupret", terminates},
	OpInvoke:         {"invoke", terminates | calls},
	OpCallBr:         {"callbr", terminates | calls},
	OpCall:           {"call", calls},
	OpCatchPad:       {"catchpad", catches},
	OpCleanupPad:     {"cleanuppad", catches},
	OpLandingPad:     {"landingpad", catches},
	OpAlloca:         {"alloca", usesMemory},
	OpLoad:           {"load", usesMemory},
	OpStore:          {"store", usesMemory},
	OpCmpXchg:        {"cmpxchg", usesMemory},
	OpAtomicRMW:      {"atomicrmw", usesMemory},
	OpFence:          {"fence", usesMemory},
	OpGEP:            {"getelementptr", computes},
	OpVAArg:          {"va_arg", usesMemory},
	OpAdd:            {"add", computes | isBinary},
	OpSub:            {"sub", computes | isBinary},
	OpMul:            {"mul", computes | isBinary},
	OpUDiv:           {"udiv", computes | isBinary},
	OpSDiv:           {"sdiv", computes | isBinary},
	OpURem:           {"urem", computes | isBinary},
	OpSRem:           {"srem", computes | isBinary},
	OpShl:            {"shl", computes | isBinary},
	OpLShr:           {"lshr", computes | isBinary},
	OpAShr:           {"ashr", computes | isBinary},
	OpAnd:            {"and", computes | isBinary},
	OpOr:             {"or", computes | isBinary},
	OpXor:            {"xor", computes | isBinary},
	OpFAdd:           {"fadd", computes | isBinary | takesFloats},
	OpFSub:           {"fsub", computes | isBinary | takesFloats},
	OpFMul:           {"fmul", computes | isBinary | takesFloats},
	OpFDiv:           {"fdiv", computes | isBinary | takesFloats},
	OpFRem:           {"frem", computes | isBinary | takesFloats},
	OpFNeg:           {"fneg", computes | takesFloats},
	OpTrunc:          {"trunc", computes | isCast},
	OpZExt:           {"zext", computes | isCast},
	OpSExt:           {"sext", computes | isCast},
	OpFPTrunc:        {"fptrunc", computes | isCast},
	OpFPExt:          {"fpext", computes | isCast},
	OpFPToUI:         {"fptoui", computes | isCast},
	OpFPToSI:         {"fptosi", computes | isCast},
	OpUIToFP:         {"uitofp", computes | isCast},
	OpSIToFP:         {"sitofp", computes | isCast},
	OpPtrToInt:       {"ptrtoint", computes | isCast},
	OpPtrToAddr:      {"ptrtoaddr", computes | isCast},
	OpIntToPtr:       {"inttoptr", computes | isCast},
	OpBitCast:        {"bitcast", computes | isCast},
	OpAddrSpaceCast:  {"addrspacecast", computes | isCast},
	OpICmp:           {"icmp", computes},
	OpFCmp:           {"fcmp", computes | takesFloats},
	OpPhi:            {"phi", 0},
	OpSelect:         {"select", computes},
	OpFreeze:         {"freeze", computes},
	OpExtractValue:   {"extractvalue", computes},
	OpInsertValue:    {"insertvalue", computes},
	OpExtractElement: {"extractelement", computes},
	OpInsertElement:  {"insertelement", computes},
	OpShuffleVector:  {"shufflevector", computes},
	OpAggregate:      {"aggregate", onlyConstant},
	OpString:         {"string", onlyConstant},
	OpSplat:          {"splat", onlyConstant},
	OpBlockAddress:   {"blockaddress", onlyConstant},
}

func (op Opcode) has(t trait) bool { return opcodes[op].traits&t != 0 }

// String returns the opcode's keyword.
func (op Opcode) String() string { return opcodes[op].keyword }

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return op.has(terminates) }

// IsCall reports whether op is call, invoke or callbr.
func (op Opcode) IsCall() bool { return op.has(calls) }

// IsBinary reports whether op is an arithmetic or bitwise operation on two operands.
func (op Opcode) IsBinary() bool { return op.has(isBinary) }

// IsCast reports whether op is a conversion.
func (op Opcode) IsCast() bool { return op.has(isCast) }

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
