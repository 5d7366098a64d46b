package ir

// A parser reads one symbol after another. Each worker has its own, and reuses its buffers.
type parser struct {
	lexer
	typeCache
	reader     *reader
	unit       *unit
	namedTypes *nameMap[TypeID]
	depth      int
	typeStack  []TypeID
	valueStack []Value
	checkNode  func(id uint64, at int)

	// Of the symbol being read:
	index      int
	consts     []Const
	undeclared []*symbol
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
	p.namedTypes = &u.types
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
	switch {
	case s.Kind != Func:
		p.variable(&s.Global)
	case s.Defined && !s.kept:
		// Each C++ file has a copy of every inline function that it uses. These are most of its text.
		p.startFunction(&s.Global)
		return
	default:
		p.function(&s.Global)
	}
	p.expectEnd(int(s.Span.End))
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
