package ir

import (
	"math"
	"slices"
)

func (p *parser) typedConstant() Value { return p.constant(p.valueType()) }

// constant reads a constant of type t.
func (p *parser) constant(t TypeID) Value {
	v := Value{Type: t}
	typ := p.types[t]
	var fits bool
	switch p.tok {
	case tokInt:
		v.Kind = IntValue
		v.N = p.integer(typ.Bits)
		fits = typ.Kind == TypeInt
	case tokGlobal:
		v.Kind = GlobalValue
		v.N = int64(p.global())
		fits = typ.Kind == TypePointer
	case tokFloat:
		v.Kind = FloatValue
		fits = typ.Kind == TypeFloat
		if p.num == 0 {
			v.Kind = ZeroValue
		}
	case '[', '{', '<':
		return p.aggregate(t)
	default:
		if p.word.value == NoValue {
			return p.wordConstant(t)
		}
		v.Kind = p.word.value
		fits = t != labelType && (typ.Kind == TypePointer || !p.is("null"))
	}
	if !fits {
		p.expected("a value of type " + p.describe(t))
	}
	p.next()
	return v
}

func (p *parser) global() ID {
	id, ok := p.unit.globals.get(p.name())
	if !ok {
		p.file.failf(p.start, "undefined value %s", p.found())
	}
	return id
}

// wordConstant reads a constant of type t that starts with a keyword.
func (p *parser) wordConstant(t TypeID) Value {
	at := p.start
	var v Value
	switch {
	case p.acceptWord("true"):
		v = Value{IntValue, p.intType(1), -1}
	case p.acceptWord("false"):
		v = Value{IntValue, p.intType(1), 0}
	case p.acceptWord("c"):
		text := p.take(tokString, "a string")
		array := p.intern(&Type{Kind: TypeArray, Len: unescapedLen(text), Elem: p.intType(8)}, nil)
		v = p.addConst(array, Const{Op: OpString, Text: text}, len(p.valueStack))
	case p.acceptWord("dso_local_equivalent"), p.acceptWord("no_cfi"):
		return p.globalConstant(t)
	case p.word.op != OpUnknown:
		v = p.expression()
	case p.is("splat"), p.is("blockaddress"), p.is("ptrauth"):
		return p.specialConstant(t)
	default:
		p.expected("a value of type " + p.describe(t))
	}
	p.checkType(at, v.Type, t)
	return v
}

func (p *parser) globalConstant(t TypeID) Value {
	if p.tok != tokGlobal {
		p.expected("a global")
	}
	return p.constant(t)
}

// specialConstant reads splat(...), blockaddress(...) or ptrauth(...).
func (p *parser) specialConstant(t TypeID) (v Value) {
	at := p.start
	word := p.text
	mark := len(p.valueStack)
	p.enter()
	p.next()
	p.expect('(')
	switch word {
	case "splat":
		p.checkKind(at, t, TypeVector)
		p.pushValue(p.element(p.types[t].Elem))
		v = p.addConst(t, Const{Op: OpSplat}, mark)
	case "blockaddress":
		p.pushValue(p.globalConstant(t))
		p.expect(',')
		p.take(tokLocal, "a block")
		v = p.addConst(t, Const{Op: OpBlockAddress}, mark)
	default: // a signed pointer points where the plain one does
		v = p.element(t)
		for p.accept(',') {
			p.typedConstant()
		}
	}
	p.expect(')')
	p.leave()
	return v
}

// element reads a constant with its type, which must be want.
func (p *parser) element(want TypeID) Value {
	at := p.start
	p.checkType(at, p.valueType(), want)
	return p.constant(want)
}

func (p *parser) pushValue(v Value) { p.valueStack = append(p.valueStack, v) }

// addConst makes a constant whose operands were pushed since mark, and pops them.
func (p *parser) addConst(t TypeID, c Const, mark int) Value {
	c.Operands = p.valueArena.keep(p.valueStack[mark:])
	p.valueStack = p.valueStack[:mark]
	p.consts = append(p.consts, c)
	return constValue(t, p.index, len(p.consts)-1)
}

// constValue returns the operand for one of the constants of a symbol. See [Module.Const].
func constValue(t TypeID, symbol, index int) Value {
	return Value{ConstValue, t, int64(symbol)<<32 | int64(index)}
}

func (p *parser) aggregate(t TypeID) Value {
	typ, at := p.types[t], p.start
	var opening, closing token
	switch typ.Kind {
	case TypeArray:
		opening, closing = '[', ']'
	case TypeVector:
		opening, closing = '<', '>'
	case TypeStruct:
		opening, closing = '{', '}'
	default:
		p.expected("a value of type " + p.describe(t))
	}
	if typ.Packed {
		p.expect('<')
	}
	p.expect(opening)
	p.enter()
	// A table can have millions of elements. The length of the text bounds them even if the type lies.
	const leastBytes = len("i8 0,")
	p.valueStack = slices.Grow(p.valueStack, int(min(typ.members(), int64((len(p.src)-p.start)/leastBytes))))
	mark := len(p.valueStack)
	n := 0
	for ; p.more(n, closing); n++ {
		if int64(n) == typ.members() {
			p.file.failf(p.start, "too many elements for type %s", p.describe(t))
		}
		p.pushValue(p.element(typ.member(int64(n))))
	}
	p.leave()
	if int64(n) < typ.members() {
		p.file.failf(at, "too few elements for type %s", p.describe(t))
	}
	if typ.Packed {
		p.expect('>')
	}
	return p.addConst(t, Const{Op: OpAggregate}, mark)
}

// members returns how many fields or elements an aggregate or vector has.
func (t *Type) members() int64 {
	if t.Kind == TypeStruct {
		return int64(len(t.Fields))
	}
	return t.Len
}

func (t *Type) member(i int64) TypeID {
	if t.Kind == TypeStruct {
		return t.Fields[i]
	}
	return t.Elem
}

// expression reads a constant expression. Its operands are written as an instruction's are, but in
// parentheses and each with its type.
func (p *parser) expression() Value {
	at := p.start
	mark := len(p.valueStack)
	in := Instr{Op: p.word.op}
	if !in.Op.has(computes) {
		p.expected("a constant")
	}
	p.enter()
	p.next()
	for p.tok == tokWord {
		in.Flags |= p.word.flag
		inRange := p.is("inrange")
		p.next()
		if inRange {
			p.skip()
		}
	}
	p.expect('(')
	if in.Op == OpGEP {
		in.Elem = p.dataType()
		p.expect(',')
	}
	for more := true; more; more = p.accept(',') {
		p.acceptWord("inrange")
		if p.tok == tokInt && (in.Op == OpExtractValue || in.Op == OpInsertValue) {
			p.pushValue(p.memberIndex())
		} else {
			p.pushValue(p.typedConstant())
		}
	}
	if in.Op.IsCast() {
		p.expectWord("to")
		in.Type = p.valueType()
	}
	p.expect(')')
	p.leave()
	t := p.resultType(at, &in, p.valueStack[mark:])
	return p.addConst(t, Const{Op: in.Op, Flags: in.Flags, Elem: in.Elem}, mark)
}

// memberIndex reads an index of extractvalue or insertvalue.
func (p *parser) memberIndex() Value {
	return Value{IntValue, p.intType(32), p.takeCount(math.MaxUint32)}
}
