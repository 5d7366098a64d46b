package ir

import "slices"

// A body holds the buffers of the function being read.
type body struct {
	scope
	result    TypeID
	params    []Param
	instrs    []Instr
	blocks    []Block
	operands  []Value
	attached  []Value
	extras    map[uint32]callExtra
	records   []debugRecord
	optNone   bool
	hasPrefix bool
	lines     lineCounter

	trace *[]operandSpan // if set, it gets an entry for each operand
}

// function reads a declaration or a definition.
func (p *parser) function(g *Global) {
	p.startFunction(g)
	if g.Defined {
		p.functionBody(g)
	}
}

// startFunction empties the buffers, and reads all that comes before the body.
func (p *parser) startFunction(g *Global) {
	p.params = p.params[:0]
	p.instrs = p.instrs[:0]
	p.blocks = p.blocks[:0]
	p.operands = p.operands[:0]
	p.records = p.records[:0]
	p.attached = p.attached[:0]
	p.extras = nil
	p.lines = lineCounter{p.start, g.Span.Line}
	p.resetScope(int(g.Span.End - g.Span.Start))
	p.header(g)
}

func (p *parser) functionBody(g *Global) {
	// A guess from the length of the text spares a large body many rounds of growth.
	const bytesPerInstr, largestGuess = 60, 1 << 16
	expected := min(int(g.Span.End-g.Span.Start)/bytesPerInstr, largestGuess)
	p.instrs = slices.Grow(p.instrs, expected)
	p.operands = slices.Grow(p.operands, 3*expected)
	p.numbered = slices.Grow(p.numbered, expected)
	p.expect('{')
	p.block()
	for p.tok != '}' && !p.is("uselistorder") {
		p.block()
	}
	for !p.accept('}') {
		p.skip()
	}
	p.resolve()
}

// keepBody returns a lasting copy of the body that was just read.
func (p *parser) keepBody() *Function {
	p.records = slices.DeleteFunc(p.records, debugRecord.isVoid)
	return &Function{
		Params:    p.paramArena.keep(p.params),
		Instrs:    p.instrArena.keep(p.instrs),
		Blocks:    p.blockArena.keep(p.blocks),
		Attached:  p.valueArena.keep(p.attached),
		OptNone:   p.optNone,
		HasPrefix: p.hasPrefix,
		operands:  p.valueArena.keep(p.operands),
		extras:    p.extras,
		records:   p.recordArena.keep(p.records),
		module:    p.reader.module,
	}
}

// header reads all that comes before a function's body.
func (p *parser) header(g *Global) {
	p.upToResult(g)
	at := p.start
	p.result = p.anyType()
	if p.types[p.result].Kind == TypeFunc {
		p.file.failf(at, "a function cannot return a function")
	}
	p.take(tokGlobal, "the name of the function")
	g.Type = p.parameters()
	p.optNone = false
	p.hasPrefix = false

	for p.start < int(g.Span.End) && (p.atFunctionAttr() || p.tok == tokMeta) {
		p.optNone = p.optNone || p.is("optnone") || p.tok == tokGroup && p.unit.optNone[p.num]
		p.hasPrefix = p.hasPrefix || p.is("prefix") || p.is("prologue")
		if p.acceptWord("personality") || p.acceptWord("prefix") || p.acceptWord("prologue") {
			p.attached = append(p.attached, p.typedConstant())
		} else {
			p.property(g)
		}
	}
}

// upToResult reads from "define" or "declare" up to the type of the result.
func (p *parser) upToResult(g *Global) {
	p.next()
	for p.tok == tokMeta {
		p.property(g)
	}
	p.attributesBeforeType()
}

// parameters reads the list of a function's parameters and returns the function's type.
func (p *parser) parameters() TypeID {
	p.expect('(')
	mark := len(p.typeStack)
	variadic := false
	for n := 0; p.more(n, ')'); n++ {
		variadic = p.acceptDots()
		if variadic {
			break
		}
		param := Param{Type: p.valueType(), ByVal: p.attributesAfterType()}
		p.pushType(param.Type)
		p.params = append(p.params, param)
		at := p.start
		p.define(at, p.optionalName(tokLocal), local{ParamValue, int32(n)})
	}
	return p.internFields(&Type{Kind: TypeFunc, Elem: p.result, Variadic: variadic}, mark)
}

func (l *lexer) optionalName(tok token) name {
	if l.tok != tok {
		return anonymous
	}
	n := l.name()
	l.next()
	return n
}

func (p *parser) block() {
	at := p.start
	p.define(at, p.optionalName(tokLabel), local{BlockValue, int32(len(p.blocks))})
	start := len(p.instrs)
	for ended := false; !ended; {
		if p.tok == tokRecord {
			p.debugRecord()
			continue
		}
		op := p.statement()
		ended = op.IsTerminator() || op == OpUnknown && (p.tok == tokLabel || p.tok == '}')
	}
	p.blocks = append(p.blocks, Block{int32(start), int32(len(p.instrs))})
}

// statement reads an instruction with its name and attachments, and adds it to the function.
func (p *parser) statement() Opcode {
	at := p.start
	isNamed := p.tok == tokLocal
	n := p.optionalName(tokLocal)
	if isNamed {
		p.expect('=')
	}
	p.instrs = append(p.instrs, Instr{Type: voidType, first: uint32(len(p.operands))})
	index := len(p.instrs) - 1
	in := &p.instrs[index]
	if !p.instruction(in) {
		p.instrs = p.instrs[:index]
		return OpCall
	}
	if in.Op == OpUnknown && isNamed {
		in.Type = tokenType // until a use tells better
	}
	in.Span = Span{uint32(at), uint32(p.prevEnd), p.lines.lineOf(p.src, at)}
	switch {
	case in.Type != voidType:
		p.define(at, n, local{InstrValue, int32(index)})
	case n != anonymous:
		p.file.failf(at, "an instruction without a result cannot have a name")
	}
	return in.Op
}
