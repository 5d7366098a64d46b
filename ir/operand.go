package ir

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
	if p.byteAt(p.end) == ' ' { // in the usual spelling one byte tells, which is faster than a second token
		switch p.byteAt(p.end + 1) {
		case '!', 'a': // !dbg, align, addrspace
			return false
		case 'i', 'p', '[': // i32, ptr, [4 x i8]
			return p.accept(',')
		}
	}
	ahead := p.peek()
	return (ahead.atType() || ahead.tok == tokInt) && p.accept(',')
}
