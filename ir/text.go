package ir

import "strings"

// reparser returns a parser at an offset of a file. The text has been read once, so reading it again
// neither fails nor adds a type.
func (m *Module) reparser(file int32, at uint32) *parser {
	p := newParser(&reader{module: m}, m.types)
	p.open(m.units[file], int(at))
	return p
}

func (f *Function) reparser(at uint32) *parser {
	g := &f.module.Globals[f.ID]
	p := f.module.reparser(g.File, at)
	p.result = p.types[g.Type].Elem
	return p
}

// An operandSpan holds the offsets of an operand's type, its value and its end.
type operandSpan struct{ typeAt, valueAt, end int }

// OperandText returns where operand i of an instruction is written: with its type and attributes,
// and without. The two are the same where IR writes no type. A callee's type is the call's.
func (m *Module) OperandText(id ID, i int) (typed, bare Span) {
	f, in := m.Instr(id)
	p := f.reparser(in.Span.Start)
	var trace []operandSpan
	p.trace = &trace
	if p.accept(tokLocal) {
		p.expect('=')
	}
	p.instruction(new(Instr))

	operand := trace[i]
	lines := lineCounter{int(in.Span.Start), in.Span.Line}
	from := func(at int) Span { return Span{uint32(at), uint32(operand.end), lines.lineOf(p.src, at)} }
	return from(operand.typeAt), from(operand.valueAt)
}

// TypeText returns a type as the file writes it, so with typed pointers if it has them: that of a
// variable's value, of a function, of what an alloca allocates, or of a call's result. It returns ""
// for any other instruction, and for an intrinsic without a declaration.
func (m *Module) TypeText(id ID) string {
	if f, in := m.Instr(id); f != nil {
		return f.reparser(in.Span.Start).instrTypeText(in)
	}
	g := m.Globals[id]
	p := m.reparser(g.File, g.Span.Start)
	switch {
	case g.Kind != Func:
		p.upToType(&g)
		return p.typeText()
	case p.tok == tokGlobal:
		return ""
	}
	p.upToResult(&g)
	result := p.typeText()
	p.next()
	p.expect('(')
	var params []string
	for p.more(len(params), ')') {
		if p.acceptDots() {
			params = append(params, "...")
			break
		}
		params = append(params, p.typeText())
		p.attributesAfterType()
		p.accept(tokLocal)
	}
	return result + " (" + strings.Join(params, ", ") + ")"
}

func (p *parser) typeText() string {
	at := p.start
	p.anyType()
	return p.src[at:p.prevEnd]
}

func (p *parser) instrTypeText(in *Instr) string {
	if in.Op != OpAlloca && !in.Op.IsCall() {
		return ""
	}
	for p.word.op != in.Op {
		p.next()
	}
	p.next()
	p.attributesBeforeType()
	at := p.start
	t := p.baseType()
	end := p.prevEnd
	for p.atSuffix() { // a call may write its whole function type
		t = p.suffix(t)
		if p.types[t].Kind != TypeFunc {
			end = p.prevEnd
		}
	}
	return p.src[at:end]
}

// OperandTypeText returns the type of operand i of an instruction as a file with typed pointers
// spells it, without attributes. The operand must be a callee, or be written with its type.
func (m *Module) OperandTypeText(id ID, i int) string {
	f, in := m.Instr(id)
	typed, _ := m.OperandText(id, i)
	if i > 0 || !in.Op.IsCall() {
		return f.reparser(typed.Start).typeText()
	}
	var params []string
	signature := m.Type(in.Elem)
	for j := range signature.Fields {
		params = append(params, m.OperandTypeText(id, 1+j))
	}
	if signature.Variadic {
		params = append(params, "...")
	}
	return m.TypeText(id) + " (" + strings.Join(params, ", ") + ")*"
}
