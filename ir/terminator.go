package ir

// terminator reads an instruction that ends a block, other than a call.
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
		p.expect('[')
		for !p.accept(']') {
			at := p.start
			p.push(p.element(t), at, at)
			p.nextLabel()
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
		p.operandOfType(labelType)
		return
	}
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
	} else {
		p.operandOfType(labelType)
	}
}
