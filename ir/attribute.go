package ir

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
