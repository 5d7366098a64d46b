package ir

// A parser reads one symbol after another. Each worker has its own, and reuses its buffers.
type parser struct {
	lexer
	typeCache
	reader     *reader
	unit       *unit
	namedTypes map[name]TypeID
	depth      int
	typeStack  []TypeID
	valueStack []Value
	checkNode  func(id uint64, at int)

	// Of the symbol being read:
	index      int
	consts     []Const
	undeclared []symbol
	typed      bool
	body

	constArena  arena[Const]
	valueArena  arena[Value]
	instrArena  arena[Instr]
	blockArena  arena[Block]
	paramArena  arena[Param]
	recordArena arena[debugRecord]
}

func newParser(r *reader, table *typeTable) *parser {
	p := &parser{reader: r, typeCache: newTypeCache(table)}
	p.checkNode = func(id uint64, at int) { p.file.node(id, at) }
	return p
}

// open moves to an offset of a file.
func (p *parser) open(u *unit, at int) {
	p.unit = u
	p.namedTypes = u.types
	p.seek(u.file, at)
}

// enter and leave go around what may nest.
func (p *parser) enter() {
	p.depth++
	if p.depth > maxNesting {
		p.tooDeep(p.start)
	}
}

func (p *parser) leave() { p.depth-- }

// expectEnd checks that an entity was read just up to where the scanner saw it end.
func (p *parser) expectEnd(end int) {
	switch {
	case p.prevEnd < end:
		p.file.failf(p.start, "unexpected '%s'", p.found())
	case p.prevEnd > end:
		p.file.failf(end, "the definition is incomplete")
	}
}

// symbol reads s, the module's symbol number index, and completes s.Global.
func (p *parser) symbol(s *symbol, index int) {
	p.index = index
	p.consts = p.consts[:0]
	p.undeclared = nil
	p.typed = false
	if s.implicit {
		return
	}
	p.open(s.unit, int(s.Span.Start))
	if s.Kind == Func {
		p.function(&s.Global)
	} else {
		p.variable(&s.Global)
	}
	p.expectEnd(int(s.Span.End))
}

// upToType reads a variable, alias or ifunc up to the start of its type.
func (p *parser) upToType(g *Global) {
	for !p.atGlobalKind() {
		g.Thread = g.Thread || p.is("thread_local")
		g.ExtInit = g.ExtInit || p.is("externally_initialized")
		p.skip()
	}
	g.Constant = p.is("constant")
	p.next()
}

// variableHead reads one up to the end of its type.
func (p *parser) variableHead(g *Global) {
	p.upToType(g)
	if g.Kind == Variable {
		g.Type = p.dataType()
	} else {
		g.Type = p.anyType()
	}
}

func (p *parser) variable(g *Global) {
	p.variableHead(g)
	switch {
	case g.Kind != Variable:
		p.expect(',')
		at := p.start
		if p.word.op != OpUnknown {
			g.Init = p.expression()
		} else {
			g.Init = p.typedConstant()
		}
		p.checkKind(at, g.Init.Type, TypePointer)
	case g.Defined:
		g.Init = p.constant(g.Type)
	}
	for p.accept(',') {
		if p.tok != tokWord && p.tok != tokMeta {
			p.expected("a property of the global")
		}
		p.property(g)
		if p.tok == tokString && p.peek().tok != '=' { // partition "name", code_model "large"
			p.next()
		}
	}
	for p.start < int(g.Span.End) && p.atFunctionAttr() {
		p.attribute()
	}
}

// property reads one section, attachment or attribute of a global.
func (p *parser) property(g *Global) {
	switch {
	case p.acceptWord("section"):
		g.Section = p.takeString()
	case p.tok == tokMeta:
		if kind, node := p.attachment(); kind == "dbg" && g.Dbg == 0 {
			g.Dbg = node
		}
	default:
		p.attribute()
	}
}

// atFunctionAttr reports whether the token has the shape of an attribute of a function.
func (l *lexer) atFunctionAttr() bool {
	return l.tok == tokWord || l.tok == tokString || l.tok == tokGroup
}

// attribute passes over one attribute by its shape: #1, word, word(...), align 8, "key"="value".
// It returns the type that the attribute passes by value, if it does.
func (p *parser) attribute() (byVal TypeID) {
	tok, text := p.tok, p.text
	p.next()
	switch {
	case tok == tokString:
		if p.accept('=') {
			p.take(tokString, "a string")
		}
	case tok != tokWord:
	case p.tok == '(':
		if text != "byval" && text != "inalloca" && text != "preallocated" {
			p.skipGroup(nil)
			break
		}
		p.next()
		byVal = p.dataType()
		p.expect(')')
	case text == "align" || text == "cc":
		p.take(tokInt, "an integer")
	}
	return byVal
}

// attributesBeforeType passes over flags, calling conventions and the attributes of a result.
// It returns the address space among them, or else that of code.
func (p *parser) attributesBeforeType() (space int32) {
	space = -1
	for p.tok == tokString || p.tok == tokWord && !p.atType() {
		if p.is("addrspace") {
			space = p.addrSpace()
		} else {
			p.attribute()
		}
	}
	if space < 0 {
		return p.table.layout.spaces["P"]
	}
	return space
}

// attributesAfterType passes over those of a parameter or argument.
func (p *parser) attributesAfterType() (byVal TypeID) {
	for p.tok == tokString || p.tok == tokWord && p.word.role&startsValue == 0 && p.word.op == OpUnknown {
		if t := p.attribute(); t != NoType {
			byVal = t
		}
	}
	return byVal
}

// attachment reads "!kind !node".
func (p *parser) attachment() (kind string, node MD) {
	return p.take(tokMeta, "a metadata attachment"), p.metadataNode()
}

// metadataNode reads a reference to a node, or passes over a node that is written in place.
func (p *parser) metadataNode() (node MD) {
	if p.tok == tokMetaID {
		node = p.file.node(uint64(p.num), p.start)
		p.next()
		return node
	}
	p.acceptWord("distinct")
	node = p.file.nodeAt(uint32(p.start))
	p.openNode()
	p.skipGroup(p.checkNode)
	return node
}

// checkKind refuses a type of another kind.
func (p *parser) checkKind(at int, t TypeID, want TypeKind) {
	if p.types[t].Kind != want {
		what := [...]string{TypeInt: "an integer", TypeFloat: "a float", TypePointer: "a pointer", TypeVector: "a vector"}[want]
		p.file.failf(at, "expected %s, found a value of type %s", what, p.describe(t))
	}
}

// checkType refuses another type.
func (p *parser) checkType(at int, t, want TypeID) {
	if t != want {
		p.file.failf(at, "expected a value of type %s, found one of type %s", p.describe(want), p.describe(t))
	}
}
