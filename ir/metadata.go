package ir

import (
	"maps"
	"sort"
	"strings"
)

// An MD is a metadata node, or 0 for none. It is the place of the node's text, which is read only
// when it is asked for. A node that is not what it should be reads as empty.
type MD int32

// A nodeIndex finds the text of a file's numbered nodes.
type nodeIndex struct {
	dense  []uint32 // the offsets of !0, !1 and so on, as far as they come in order
	sparse map[uint32]uint32
}

// add reports whether id is new.
func (x *nodeIndex) add(id, at uint32) bool {
	if _, known := x.find(uint64(id)); known {
		return false
	}
	switch {
	case int(id) == len(x.dense):
		x.dense = append(x.dense, at)
	case x.sparse == nil:
		x.sparse = map[uint32]uint32{id: at}
	default:
		x.sparse[id] = at
	}
	return true
}

func (x *nodeIndex) find(id uint64) (at uint32, ok bool) {
	if id < uint64(len(x.dense)) {
		return x.dense[id], true
	}
	at, ok = x.sparse[uint32(id)]
	return at, ok && id == uint64(uint32(id))
}

// all yields the offset of each node, in no fixed order.
func (x *nodeIndex) all(yield func(at uint32) bool) {
	for _, at := range x.dense {
		if !yield(at) {
			return
		}
	}
	maps.Values(x.sparse)(yield)
}

// node returns the node that a reference at an offset names.
func (f *File) node(id uint64, at int) MD {
	offset, ok := f.nodes.find(id)
	if !ok {
		f.failf(at, "undefined metadata !%d", id)
	}
	return f.nodeAt(offset)
}

// nodeAt returns the node whose text starts at an offset, and offsetOf does the reverse.
func (f *File) nodeAt(offset uint32) MD { return MD(f.base + offset + 1) }

func (f *File) offsetOf(md MD) int { return int(uint32(md) - 1 - f.base) }

func (m *Module) fileOf(md MD) *File {
	return m.Files[sort.Search(len(m.Files), func(i int) bool { return m.Files[i].base >= uint32(md) })-1]
}

// isKind reports whether md is a specialised node of a kind, such as "!DIFile", without reading it.
func (f *File) isKind(md MD, kind string) bool {
	rest, ok := strings.CutPrefix(f.Text[f.offsetOf(md):], kind)
	return ok && classes[rest[0]]&nameChar == 0 // a bracket is still to come
}

func (f *File) isEmptyExpression(md MD) bool {
	if md == 0 {
		return false
	}
	at := f.offsetOf(md)
	if strings.HasPrefix(f.Text[at:], "!DIExpression()") {
		return true
	}
	if !f.isKind(md, "!DIExpression") {
		return false
	}
	var l lexer
	l.seek(f, at)
	l.openNode()
	l.skipSpace()
	return l.byteAt(l.end) == ')'
}

// A field is one of a specialised node, or an element of a tuple.
type field struct {
	key  string // empty in a tuple
	text string // a string, escapes intact, or words: DW_TAG_member, DIFlagA | DIFlagB
	num  int64
	node MD
	kind token // tokString, tokWord, tokInt or tokMeta; tokEOF for anything else
}

func (f *field) string() string { return unescape(f.text) }

// has reports whether a flag is among the field's words.
func (f *field) has(flag string) bool {
	for word := range strings.SplitSeq(f.text, "|") {
		if strings.TrimSpace(word) == flag {
			return true
		}
	}
	return false
}

// readNode calls visit with each field of a node, and returns its kind: "DILocation", or "" for a tuple.
func (m *Module) readNode(md MD, visit func(field)) (kind string) {
	if md == 0 {
		return ""
	}
	file := m.fileOf(md)
	// Parse checked only the node's brackets and references, so a fault here just ends the node.
	_ = catch(func() {
		var l lexer
		l.seek(file, file.offsetOf(md))
		if l.tok == tokMeta {
			kind = l.text
		}
		l.openNode()
		for l.next(); !l.closes(); {
			visit(l.field())
			l.accept(',')
		}
	})
	return kind
}

func (l *lexer) closes() bool { return l.tok == ')' || l.tok == '}' || l.tok == ']' }

// field reads up to the comma or bracket that ends a field.
func (l *lexer) field() (f field) {
	if l.tok == tokLabel {
		f.key = l.text
		l.next()
	}
	l.acceptWord("distinct")
	at := l.start
	if l.accept(tokIntType) || l.accept('!') {
		if l.tok == '{' {
			f.kind = tokMeta
			f.node = l.file.nodeAt(uint32(at))
		}
	}
	switch l.tok {
	case tokMetaID:
		f.kind = tokMeta
		f.node = l.file.node(uint64(l.num), at)
	case tokMeta:
		f.kind = tokMeta
		f.node = l.file.nodeAt(uint32(at))
	case tokInt:
		f.kind = tokInt
		f.num = l.num
	case tokString, tokWord:
		f.kind = l.tok
		f.text = l.text
	}
	for l.tok != ',' && !l.closes() {
		l.skip()
	}
	if f.kind == tokWord {
		f.text = l.src[at:l.prevEnd]
	}
	return f
}

// tuple returns the elements of a tuple.
func (m *Module) tuple(md MD) (elements []field) {
	m.readNode(md, func(f field) { elements = append(elements, f) })
	return elements
}
