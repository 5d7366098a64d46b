package ir

import (
	"math"
	"strings"
)

// A unit is what the reader knows of one file, as in "translation unit".
type unit struct {
	file     *File
	index    int32
	symbols  []*symbol
	typeDefs []typeDef
	types    nameMap[TypeID]
	globals  nameMap[ID] // after linking
	optNone  map[int64]bool

	triple, layout     string
	tripleAt, layoutAt int
}

// A symbol is a top-level variable, function, alias or ifunc, as far as linking needs to know it.
type symbol struct {
	Global
	name     name
	unit     *unit
	inComdat bool
	implicit bool // an intrinsic that is called without a declaration
	id       ID   // of the global that it stands for
	kept     bool // it is that global, and not one that linking dropped
}

var linkages = map[string]Linkage{
	"external": External, "private": Private, "internal": Internal, "available_externally": AvailableExternally,
	"linkonce": LinkOnce, "linkonce_odr": LinkOnceODR, "weak": Weak, "weak_odr": WeakODR,
	"common": Common, "appending": Appending, "extern_weak": ExternWeak,
}

// A scanner splits a file into its top-level entities. It passes over all that is in brackets, and
// so over nearly all of the text, without making tokens of it.
type scanner struct {
	lexer
	*unit
	lines       lineCounter
	symbolArena arena[symbol]
	nextGlobal  int64
	nextType    int64
	highestNode uint64 // one more than the highest that metadata refers to
	noteNode    func(id uint64, at int)
}

// scan finds the top-level entities of a file, and checks that each metadata node that they name exists.
func scan(file *File, index int) *unit {
	checkIsText(file)
	s := &scanner{unit: &unit{file: file, index: int32(index), optNone: map[int64]bool{}}, lines: lineCounter{line: 1}}
	s.noteNode = func(id uint64, _ int) { s.highestNode = max(s.highestNode, min(id, math.MaxUint32+1)+1) }
	s.run()
	if s.highestNode > uint64(len(file.nodes.dense)) {
		// Not every number up to the highest is defined, so look at each reference.
		again := &scanner{unit: &unit{file: &File{Name: file.Name, Text: file.Text}, optNone: map[int64]bool{}}}
		again.noteNode = func(id uint64, at int) { file.node(id, at) }
		again.run()
	}
	return s.unit
}

func checkIsText(file *File) {
	switch text := file.Text; {
	case strings.HasPrefix(text, "BC\xC0\xDE"), strings.HasPrefix(text, "\xDE\xC0\x17\x0B"):
		file.failf(0, "this is LLVM bitcode, not text: convert it with llvm-dis")
	case strings.HasPrefix(text, "\xFF\xFE"), strings.HasPrefix(text, "\xFE\xFF"):
		file.failf(0, "this is UTF-16, not LLVM IR: save it as UTF-8")
	}
}

func (s *scanner) run() {
	file := s.unit.file
	s.seek(file, len(file.Text)-len(strings.TrimPrefix(file.Text, byteOrderMark)))
	for s.tok != tokEOF {
		switch {
		case s.tok == tokMetaID:
			s.metadataNode()
		case s.tok == tokMeta:
			s.next()
			s.expect('=')
			s.metadataBody()
		case s.tok == tokGlobal:
			s.variable()
		case s.tok == tokLocal:
			s.typeDef()
		case s.accept(tokComdat):
			s.expect('=')
			s.expectWord("comdat")
			s.take(tokWord, "a selection kind")
		case s.accept('^'): // an entry of a ThinLTO summary
			s.takeCount(math.MaxUint32)
			s.expect('=')
			s.skipRest()
		default:
			s.directive()
		}
	}
}

func (s *scanner) directive() {
	switch {
	case s.is("define"), s.is("declare"):
		s.function()
	case s.acceptWord("attributes"):
		s.attributeGroup()
	case s.acceptWord("target"):
		s.target()
	case s.acceptWord("source_filename"):
		s.expect('=')
		s.unit.file.Source = s.takeString()
	case s.acceptWord("module"):
		s.expectWord("asm")
		if line := s.takeString(); strings.TrimSpace(line) != "" {
			s.unit.file.Asm = true
			s.unit.file.Assembly = append(s.unit.file.Assembly, line)
		}
	case s.word.role&startsEntity != 0:
		s.next()
		s.skipRest()
	default:
		s.expected("LLVM IR: a definition or a declaration")
	}
}

// atEntity reports whether the next entity starts here, or the file ends.
func (s *scanner) atEntity() bool {
	switch s.tok {
	case tokEOF, '^':
		return true
	case tokGlobal, tokLocal, tokComdat, tokMeta, tokMetaID:
		return s.peek().tok == '='
	default:
		return s.word.role&startsEntity != 0 || s.is("target") && s.peek().tok == tokWord
	}
}

func (s *scanner) skipRest() {
	for !s.atEntity() {
		s.skip()
	}
}

func (s *scanner) target() {
	isTriple := s.acceptWord("triple")
	if !isTriple {
		s.expectWord("datalayout")
	}
	s.expect('=')
	if isTriple {
		s.tripleAt = s.start
		s.triple = s.takeString()
	} else {
		s.layoutAt = s.start
		s.layout = s.takeString()
	}
}

func (s *scanner) attributeGroup() {
	group := s.num
	s.take(tokGroup, "an attribute group")
	s.expect('=')
	s.expect('{')
	for !s.accept('}') {
		if s.is("optnone") {
			s.optNone[group] = true
		}
		s.skip()
	}
}

// takeName reads the name of a definition, and numbers it if it is empty.
func (s *scanner) takeName(next *int64) name {
	n := s.name()
	if n == anonymous {
		n.num = *next
	}
	if n.num != named {
		*next = n.num + 1
	}
	s.next()
	return n
}

func (s *scanner) typeDef() {
	def := typeDef{at: s.start}
	def.name = s.takeName(&s.nextType)
	s.expect('=')
	s.expectWord("type")
	def.body = s.start
	def.isStruct = s.is("opaque") || s.atStruct()
	s.skipRest()
	def.end = s.prevEnd
	s.typeDefs = append(s.typeDefs, def)
}

func (s *scanner) beginSymbol() symbol {
	span := Span{Start: uint32(s.start), Line: s.lines.lineOf(s.src, s.start)}
	return symbol{Global: Global{File: s.index, Span: span}, unit: s.unit}
}

func (s *scanner) endSymbol(sym *symbol) {
	for !s.atEntity() {
		sym.inComdat = sym.inComdat || s.is("comdat")
		s.skip()
	}
	sym.Name = sym.name.plain()
	sym.Span.End = uint32(s.prevEnd)
	s.symbols = append(s.symbols, &s.symbolArena.keep([]symbol{*sym})[0])
}

func (s *scanner) linkage() (linkage Linkage, stated bool) {
	if s.tok == tokWord {
		linkage, stated = linkages[s.text]
	}
	return linkage, stated
}

func (s *scanner) variable() {
	sym := s.beginSymbol()
	sym.name = s.takeName(&s.nextGlobal)
	s.expect('=')
	linkage, stated := s.linkage()
	sym.Linkage = linkage
	for !s.atGlobalKind() {
		if s.tok != tokWord && s.tok != '(' || s.atEntity() {
			s.expected("'global', 'constant', 'alias' or 'ifunc'")
		}
		s.skip()
	}
	switch s.text {
	case "alias":
		sym.Kind = Alias
	case "ifunc":
		sym.Kind = IFunc
	}
	isDeclaration := sym.Kind == Variable && stated && (linkage == External || linkage == ExternWeak)
	sym.Defined = !isDeclaration
	s.endSymbol(&sym)
}

func (l *lexer) atGlobalKind() bool {
	return l.is("global") || l.is("constant") || l.is("alias") || l.is("ifunc")
}

func (s *scanner) function() {
	sym := s.beginSymbol()
	sym.Kind = Func
	sym.Defined = s.is("define")
	s.next()
	for s.tok != tokGlobal {
		if s.atEntity() {
			s.expected("the name of the function")
		}
		if linkage, stated := s.linkage(); stated {
			sym.Linkage = linkage
		}
		s.skip()
	}
	sym.name = s.takeName(&s.nextGlobal)
	s.endSymbol(&sym)
}

func (s *scanner) metadataNode() {
	at, id := s.start, s.num
	s.next()
	s.expect('=')
	s.acceptWord("distinct")
	if !s.unit.file.nodes.add(uint32(id), uint32(s.start)) {
		s.unit.file.failf(at, "metadata !%d is defined twice", id)
	}
	s.metadataBody()
}

func (s *scanner) metadataBody() {
	s.openNode()
	s.skipGroup(s.noteNode)
}

// openNode moves from the start of a node, !{...} or !DIKind(...), to its opening bracket.
func (l *lexer) openNode() {
	bracket := token('{')
	if !l.accept('!') {
		l.take(tokMeta, "a metadata node")
		bracket = '('
	}
	if l.tok != bracket {
		l.expect(bracket)
	}
}
