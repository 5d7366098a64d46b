package ir

// call reads the rest of a call, invoke or callbr. It returns false for one of a debug intrinsic.
func (p *parser) call(in *Instr) bool {
	space := p.attributesBeforeType()
	at := p.start
	t := p.anyType()
	if kind, ok := p.debugIntrinsic(); ok && in.Op == OpCall && t == voidType {
		p.next()
		p.debugArguments(kind, true)
		p.callAttributes()
		return false
	}

	implicit := p.callee(at, space)
	var extra callExtra
	mark := len(p.typeStack)
	p.expect('(')
	for n := 0; p.more(n, ')') && !p.acceptDots(); n++ {
		if byVal := p.argument(); byVal != NoType {
			if extra.byVal == nil {
				extra.byVal = map[int]TypeID{}
			}
			extra.byVal[n] = byVal
		}
		p.pushType(p.operands[len(p.operands)-1].Type)
	}
	in.Elem = p.calleeType(at, t, mark)
	in.Type = p.types[in.Elem].Elem
	if implicit {
		p.undeclared[len(p.undeclared)-1].Type = in.Elem
	}
	p.callAttributes()

	// Bundles are written before the destinations but kept after them, so they are read last.
	var bundles lexer
	if p.tok == '[' {
		bundles = p.lexer
		p.skipGroup(nil)
	}
	p.destinations(in.Op)
	if bundles.tok == '[' {
		own := len(p.operands)
		rest := p.lexer
		p.lexer = bundles
		p.bundles()
		p.lexer = rest
		extra.bundled = uint32(len(p.operands) - own)
	}
	if extra.bundled > 0 || extra.byVal != nil {
		if p.extras == nil {
			p.extras = map[uint32]callExtra{}
		}
		p.extras[in.first] = extra
	}
	return true
}

// callee reads what is called, and reports whether it is an intrinsic without a declaration.
func (p *parser) callee(typeAt int, space int32) (implicit bool) {
	at := p.start
	t := p.pointerType(space)
	switch {
	case p.tok == tokGlobal && isIntrinsic(p.name()):
		n := p.name()
		if _, declared := p.unit.globals.get(n); declared {
			break
		}
		lines := p.lines
		span := Span{uint32(at), uint32(p.end), lines.lineOf(p.src, at)}
		g := Global{Name: n.text, Kind: Func, File: p.unit.index, Span: span}
		p.undeclared = append(p.undeclared, &symbol{Global: g, name: n, unit: p.unit, implicit: true})
		p.next()
		p.push(Value{Kind: UndefValue, Type: t}, typeAt, at) // until the module is read again
		return true
	case p.tok == tokLocal:
		t = anyPointer
	case p.acceptWord("asm"):
		for p.accept(tokWord) { // sideeffect and its kin
		}
		template := p.take(tokString, "the assembly text")
		p.expect(',')
		p.take(tokString, "the constraints")
		p.push(Value{AsmValue, t, int64(bit(template != ""))}, typeAt, at)
		return false
	case p.word.op != OpUnknown:
		v := p.expression()
		p.checkKind(at, v.Type, TypePointer)
		p.push(v, typeAt, at)
		return false
	}
	p.operandAt(typeAt, t)
	return false
}

// argument reads one with its type and attributes, and returns the type that it passes by value.
func (p *parser) argument() (byVal TypeID) {
	typeAt := p.start
	t := p.valueType()
	if t == metadataType {
		at := p.start
		p.metadataOperand(noSlot)
		p.push(Value{Kind: MetadataValue, Type: t}, typeAt, at)
		return NoType
	}
	byVal = p.attributesAfterType()
	p.operandAt(typeAt, t)
	return byVal
}

// calleeType returns the function type of a call that states t, which is either that or its result.
// The types of the arguments were pushed since mark, and are popped.
func (p *parser) calleeType(at int, t TypeID, mark int) TypeID {
	typ := p.types[t]
	if typ.Kind != TypeFunc {
		return p.internFields(&Type{Kind: TypeFunc, Elem: t}, mark)
	}
	args := p.typeStack[mark:]
	p.typeStack = p.typeStack[:mark]
	if len(args) < len(typ.Fields) || len(args) > len(typ.Fields) && !typ.Variadic {
		p.file.failf(at, "wrong number of arguments for %s", p.describe(t))
	}
	for i, param := range typ.Fields {
		p.checkType(at, args[i], param)
	}
	return t
}

// callAttributes passes over the function attributes of a call, up to the next instruction.
func (p *parser) callAttributes() {
	for p.atFunctionAttr() {
		if p.tok == tokWord && p.endsCallAttributes() {
			return
		}
		p.attribute()
	}
}

// endsCallAttributes reports whether a word after a call is no attribute of it. A word that the reader
// does not know is taken for an attribute of a later LLVM, unless it starts a line.
func (l *lexer) endsCallAttributes() bool {
	if l.word.role&functionAttr != 0 {
		return false
	}
	startsInstruction := l.word.op != OpUnknown || l.word.role&tailMarker != 0
	return startsInstruction || l.is("to") || l.onNewLine()
}

func (p *parser) destinations(op Opcode) {
	if op == OpCall {
		return
	}
	p.expectWord("to")
	p.operandOfType(labelType)
	if op == OpCallBr {
		p.labels()
		return
	}
	p.expectWord("unwind")
	p.operandOfType(labelType)
}

func (p *parser) bundles() {
	p.expect('[')
	for n := 0; p.more(n, ']'); n++ {
		p.take(tokString, "the tag of an operand bundle")
		p.expect('(')
		for i := 0; p.more(i, ')'); i++ {
			p.argument()
		}
	}
}
