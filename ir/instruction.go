package ir

import "slices"

// instruction reads an instruction from its opcode to its last attachment. It returns false for a
// call of a debug intrinsic, which becomes a debug record instead.
func (p *parser) instruction(in *Instr) bool {
	at := p.start
	if p.word.role&tailMarker != 0 {
		in.Flags = p.word.flag
		p.next()
		if p.word.op != OpCall {
			p.expected("'call'")
		}
	}
	in.Op = p.word.op
	p.take(tokWord, "an instruction")

	kept := true
	switch op := in.Op; {
	case op.IsCall():
		kept = p.call(in)
	case op == OpUnknown:
		p.unknown()
	case op.IsTerminator():
		p.terminator(in)
	case op.has(catches):
		p.pad(in)
	case op == OpPhi:
		p.phi(in)
	case op.has(computes):
		p.operation(in)
		in.Type = p.resultType(at, in, p.operands[in.first:])
	case op.has(usesMemory):
		p.memory(in)
	}
	in.count = uint32(len(p.operands)) - in.first
	if in.Op.IsCall() {
		in.count -= p.extras[in.first].bundled
	}
	p.trailer(in)
	return kept
}

// trailer reads the alignment, address space and attachments at the end of an instruction.
func (p *parser) trailer(in *Instr) {
	for p.accept(',') {
		switch {
		case p.tok == tokMeta:
			switch kind, node := p.attachment(); kind {
			case "dbg":
				in.Dbg = node
			case "tbaa":
				in.TBAA = node
			}
		case p.acceptWord("align"):
			p.take(tokInt, "an alignment")
		case in.Op == OpAlloca && p.is("addrspace"):
			in.Type = p.pointerType(p.addrSpace())
		default:
			p.expected("'align' or a metadata attachment")
		}
	}
}

// flags reads the keywords between an opcode and its first type, and returns the last.
func (p *parser) flags(in *Instr) (last string) {
	for p.tok == tokWord && !p.atType() {
		in.Flags |= p.word.flag
		last = p.text
		p.next()
		if p.tok == '(' {
			p.skip()
		}
	}
	return last
}

// The keywords of the values of Instr.Sub.
var (
	predicates = []string{
		EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule", SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle",
	}
	rmwOperations = []string{RMWXchg: "xchg", RMWAdd: "add", RMWSub: "sub", RMWAnd: "and", RMWOr: "or", RMWXor: "xor"}
)

// subFor returns the value of a keyword in one of those lists, or 0 if it is not there.
func subFor(word string, keywords []string) uint8 { return uint8(max(slices.Index(keywords, word), 0)) }

// operation reads the operands of an instruction that only computes a value.
func (p *parser) operation(in *Instr) {
	last := p.flags(in)
	switch in.Op {
	case OpICmp:
		in.Sub = subFor(last, predicates)
		if in.Sub == 0 {
			p.expected("a predicate")
		}
	case OpGEP:
		in.Elem = p.dataType()
		p.expect(',')
	default:
	}
	t := p.operand()
	switch op := in.Op; {
	case op.IsCast():
		p.expectWord("to")
		in.Type = p.valueType()
	case op.IsBinary(), op == OpICmp, op == OpFCmp:
		p.expect(',')
		p.bareOperand(t)
	default:
		for p.moreOperands() {
			if at := p.start; p.tok == tokInt && (op == OpExtractValue || op == OpInsertValue) {
				p.push(p.memberIndex(), at, at)
			} else {
				p.operand()
			}
		}
	}
}

// phi reads a type and then pairs: i32 [ %a, %then ], [ 0, %else ].
func (p *parser) phi(in *Instr) {
	p.flags(in)
	in.Type = p.valueType()
	for p.accept('[') {
		p.bareOperand(in.Type)
		p.expect(',')
		p.bareOperand(labelType)
		p.expect(']')
		if p.tok != ',' || p.peek().tok != '[' {
			return
		}
		p.next()
	}
}

// memory reads an instruction that allocates, reads, writes or orders memory.
func (p *parser) memory(in *Instr) {
	if in.Op == OpFence {
		p.ordering()
		return
	}
	last := p.flags(in)
	switch in.Op {
	case OpAlloca:
		in.Elem = p.sizedType()
		in.Type = p.pointerType(0)
		if p.moreOperands() {
			p.operandOfKind(TypeInt)
		}
	case OpLoad:
		in.Type = p.sizedType()
		p.expect(',')
		p.operandOfKind(TypePointer)
	case OpStore:
		p.dataOperand()
		p.expect(',')
		p.operandOfKind(TypePointer)
	case OpVAArg:
		p.operand()
		p.expect(',')
		in.Type = p.dataType()
	default:
		in.Flags |= Atomic
		p.operandOfKind(TypePointer)
		p.expect(',')
		in.Type = p.dataOperand()
		if in.Op == OpAtomicRMW {
			in.Sub = subFor(last, rmwOperations)
			break
		}
		p.expect(',')
		p.operandOfType(in.Type)
		in.Type = p.intern(&Type{Kind: TypeStruct}, []TypeID{in.Type, p.intType(1)})
		p.ordering()
	}
	if in.Flags&Atomic != 0 {
		p.ordering()
	}
}

func (p *parser) dataOperand() TypeID {
	at := p.start
	t := p.sizedType()
	p.operandAt(at, t)
	return t
}

func (p *parser) ordering() {
	if p.acceptWord("syncscope") {
		p.skip()
	}
	p.take(tokWord, "an atomic ordering")
}

// pad reads landingpad, catchpad or cleanuppad.
func (p *parser) pad(in *Instr) {
	if in.Op == OpLandingPad {
		in.Type = p.valueType()
		p.acceptWord("cleanup")
		for p.acceptWord("catch") || p.acceptWord("filter") {
			p.operand()
		}
		return
	}
	in.Type = tokenType
	p.expectWord("within")
	p.value(tokenType, noSlot, false)
	p.expect('[')
	for n := 0; p.more(n, ']'); n++ {
		p.argument()
	}
}

// unknown reads the rest of an instruction from a later LLVM. It runs to the end of the line, unless
// a bracket is open or the line ends in a comma. Its operands are the values that it names.
func (p *parser) unknown() {
	depth := 0
	afterComma := false
	for ; depth > 0 || afterComma || !p.onNewLine() && p.tok != '}'; p.next() {
		afterComma = p.tok == ','
		switch at := p.start; p.tok {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 && p.peek().tok == tokMeta {
				return
			}
		case tokGlobal:
			p.push(Value{GlobalValue, p.pointerType(0), int64(p.global())}, at, at)
		case tokLocal:
			p.forward = append(p.forward, forwardUse{name: p.name(), at: at, slot: len(p.operands), orType: true})
			p.push(Value{}, at, at)
		case tokEOF:
			p.expected("'}'")
		}
	}
}
