package ir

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
	case op <= OpLandingPad:
		p.pad(in)
	case op == OpPhi:
		p.phi(in)
	case op == OpGEP || op >= OpAdd:
		p.operation(in)
		in.Type = p.resultType(at, in, p.operands[in.first:])
	default:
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

// push adds an operand whose type started at one offset and whose value started at another.
func (p *parser) push(v Value, typeAt, valueAt int) {
	p.operands = append(p.operands, v)
	if p.trace != nil {
		*p.trace = append(*p.trace, operandSpan{typeAt, valueAt, p.prevEnd})
	}
}

// operandAt reads an operand of type t, which was written from an offset on.
func (p *parser) operandAt(typeAt int, t TypeID) {
	at := p.start
	p.push(p.value(t, len(p.operands), false), typeAt, at)
}

// bareOperand reads an operand that is written without its type.
func (p *parser) bareOperand(t TypeID) { p.operandAt(p.start, t) }

// operand reads an operand with its type, and returns the type.
func (p *parser) operand() TypeID {
	at := p.start
	t := p.valueType()
	p.operandAt(at, t)
	return t
}

func (p *parser) operandOfType(want TypeID) {
	at := p.start
	p.checkType(at, p.valueType(), want)
	p.operandAt(at, want)
}

func (p *parser) operandOfKind(want TypeKind) TypeID {
	at := p.start
	t := p.operand()
	p.checkKind(at, t, want)
	return t
}

// moreOperands passes over a comma if an operand follows it, and not the instruction's trailer.
func (p *parser) moreOperands() bool {
	if p.tok != ',' {
		return false
	}
	if p.byteAt(p.end) == ' ' { // the usual spelling needs no second token
		switch p.byteAt(p.end + 1) {
		case '!', 'a':
			return false
		case 'i', 'p', '[':
			return p.accept(',')
		}
	}
	ahead := p.peek()
	return (ahead.atType() || ahead.tok == tokInt) && p.accept(',')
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

func predicate(word string) uint8 {
	for i, p := range [...]string{EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule", SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle"} {
		if p == word {
			return uint8(i)
		}
	}
	return 0
}

func rmwOperation(word string) uint8 {
	for i, op := range [...]string{RMWXchg: "xchg", RMWAdd: "add", RMWSub: "sub", RMWAnd: "and", RMWOr: "or", RMWXor: "xor"} {
		if op == word {
			return uint8(i)
		}
	}
	return RMWOther
}

// operation reads the operands of an instruction that only computes a value.
func (p *parser) operation(in *Instr) {
	last := p.flags(in)
	switch in.Op {
	case OpICmp:
		in.Sub = predicate(last)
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

func (p *parser) phi(in *Instr) {
	p.flags(in)
	in.Type = p.valueType()
	for more := p.tok == '['; more; more = p.tok == ',' && p.peek().tok == '[' && p.accept(',') {
		p.expect('[')
		p.bareOperand(in.Type)
		p.expect(',')
		p.bareOperand(labelType)
		p.expect(']')
	}
}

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
			in.Sub = rmwOperation(last)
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

func (p *parser) terminator(in *Instr) {
	switch in.Op {
	case OpRet:
		at := p.start
		p.checkType(at, p.anyType(), p.result)
		if p.result != voidType {
			p.operandAt(at, p.result)
		}
	case OpBr:
		at := p.start
		if t := p.operand(); t != labelType {
			p.checkType(at, t, p.intType(1))
			p.nextLabel()
			p.nextLabel()
		}
	case OpSwitch:
		t := p.operandOfKind(TypeInt)
		p.nextLabel()
		for p.expect('['); !p.accept(']'); p.nextLabel() {
			at := p.start
			p.push(p.element(t), at, at)
		}
	case OpIndirectBr:
		p.operandOfKind(TypePointer)
		p.expect(',')
		p.labels()
	case OpResume:
		p.operand()
	case OpUnreachable:
	default:
		p.funcletExit(in)
	}
}

func (p *parser) nextLabel() {
	p.expect(',')
	p.operandOfType(labelType)
}

func (p *parser) labels() {
	p.expect('[')
	for n := 0; p.more(n, ']'); n++ {
		p.operandOfType(labelType)
	}
}

// funcletExit reads catchswitch, catchret or cleanupret.
func (p *parser) funcletExit(in *Instr) {
	if in.Op == OpCatchSwitch {
		in.Type = tokenType
		p.expectWord("within")
		p.bareOperand(tokenType)
		p.labels()
	} else {
		p.expectWord("from")
		p.bareOperand(tokenType)
	}
	if in.Op == OpCatchRet {
		p.expectWord("to")
	} else if p.expectWord("unwind"); p.acceptWord("to") {
		p.expectWord("caller")
		return
	}
	p.operandOfType(labelType)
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
	for depth, goesOn := 0, false; depth > 0 || goesOn || !p.onNewLine() && p.tok != '}'; p.next() {
		goesOn = p.tok == ','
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
