package ir

import "math"

func (l *lexer) atType() bool {
	switch l.tok {
	case tokIntType, tokLocal, '[', '{', '<':
		return true
	default:
		return l.word.role&startsType != 0
	}
}

// anyType reads a type, which may be void or that of a function.
func (p *parser) anyType() TypeID {
	t := p.baseType()
	for p.atSuffix() {
		t = p.suffix(t)
	}
	return t
}

func (l *lexer) atSuffix() bool { return l.tok == '(' || l.tok == '*' || l.is("addrspace") }

// suffix reads what makes t the result of a function, or the target of a typed pointer.
func (p *parser) suffix(t TypeID) TypeID {
	if p.tok == '(' {
		return p.funcType(t)
	}
	t = p.pointerType(p.addrSpace())
	p.typed = true
	p.expect('*')
	return t
}

// valueType reads a type that a value can have.
func (p *parser) valueType() TypeID {
	at := p.start
	t := p.anyType()
	if t == voidType || p.types[t].Kind == TypeFunc {
		p.file.failf(at, "no value can have type %s", p.describe(t))
	}
	return t
}

// dataType reads a type that can be in memory.
func (p *parser) dataType() TypeID {
	at := p.start
	t := p.valueType()
	if t == labelType || t == metadataType {
		p.file.failf(at, "type %s cannot be in memory", p.describe(t))
	}
	return t
}

// sizedType reads a type whose size must be known.
func (p *parser) sizedType() TypeID {
	at := p.start
	t := p.dataType()
	p.checkSized(at, t)
	return t
}

func (p *parser) checkSized(at int, t TypeID) {
	if p.types[t].unsized {
		p.file.failf(at, "type %s has no size", p.describe(t))
	}
}

func (p *parser) baseType() (t TypeID) {
	switch {
	case p.tok == tokIntType:
		if p.num < 1 || p.num > maxIntBits {
			p.file.failf(p.start, "integer width out of range")
		}
		t = p.intType(p.num)
	case p.word.typ != NoType:
		t = p.word.typ
	case p.is("ptr"):
		p.next()
		return p.pointerType(p.addrSpace())
	case p.tok == tokLocal:
		t = p.namedTypes.at(p.name())
		if t == NoType {
			p.file.failf(p.start, "undefined type %s", p.found())
		}
	default:
		p.enter()
		t = p.compositeType()
		p.leave()
		return t
	}
	p.next()
	return t
}

func (p *parser) compositeType() TypeID {
	switch {
	case p.atStruct():
		return p.structType()
	case p.accept('['):
		return p.sequenceType(&Type{Kind: TypeArray}, ']')
	case p.accept('<'):
		return p.vectorType()
	case p.acceptWord("target"):
		return p.targetType()
	}
	p.expected("a type")
	return NoType
}

func (l *lexer) atStruct() bool { return l.tok == '{' || l.tok == '<' && l.peek().tok == '{' }

// addrSpace reads an optional addrspace(N).
func (p *parser) addrSpace() (space int32) {
	if !p.acceptWord("addrspace") {
		return 0
	}
	p.expect('(')
	if p.tok == tokString {
		space = p.table.layout.spaces[p.takeString()]
	} else {
		space = int32(p.takeCount(maxAddrSpace))
	}
	p.expect(')')
	return space
}

func (p *parser) structType() TypeID {
	packed := p.accept('<')
	p.expect('{')
	mark := len(p.typeStack)
	for n := 0; p.more(n, '}'); n++ {
		p.pushType(p.dataType())
	}
	if packed {
		p.expect('>')
	}
	return p.internFields(&Type{Kind: TypeStruct, Packed: packed}, mark)
}

func (p *parser) pushType(t TypeID) { p.typeStack = append(p.typeStack, t) }

// internFields interns a type whose fields were pushed since mark, and pops them.
func (p *parser) internFields(shape *Type, mark int) TypeID {
	fields := p.typeStack[mark:]
	p.typeStack = p.typeStack[:mark]
	return p.intern(shape, fields)
}

// sequenceType reads "N x T" and the closing bracket.
func (p *parser) sequenceType(shape *Type, closing token) TypeID {
	at := p.start
	shape.Len = p.takeCount(math.MaxInt64)
	p.expectWord("x")
	shape.Elem = p.dataType()
	if shape.Kind == TypeVector {
		elem := p.types[shape.Elem]
		if shape.Len == 0 || shape.Len > math.MaxUint32 || elem.Bits == 0 && elem.Kind != TypeOther {
			p.file.failf(at, "no vector can hold %d of %s", shape.Len, p.describe(shape.Elem))
		}
	}
	p.expect(closing)
	return p.intern(shape, nil)
}

func (p *parser) vectorType() TypeID {
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	return p.sequenceType(&Type{Kind: TypeVector, Scalable: scalable}, '>')
}

func (p *parser) funcType(result TypeID) TypeID {
	if p.types[result].Kind == TypeFunc {
		p.file.failf(p.start, "a function cannot return a function")
	}
	p.enter()
	p.expect('(')
	mark := len(p.typeStack)
	variadic := false
	for n := 0; p.more(n, ')'); n++ {
		variadic = p.acceptDots()
		if variadic {
			break
		}
		p.pushType(p.valueType())
	}
	p.leave()
	return p.internFields(&Type{Kind: TypeFunc, Elem: result, Variadic: variadic}, mark)
}

// acceptDots reads the "...)" that ends a variadic list.
func (l *lexer) acceptDots() bool {
	if !l.accept(tokDots) {
		return false
	}
	l.expect(')')
	return true
}
