package ir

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

// variable reads a variable, alias or ifunc.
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
