package ir

import "strconv"

// A name is that of a value, block or type: a number, or else text.
type name struct {
	text string
	num  int64
}

// name returns the name that the token spells.
func (l *lexer) name() name {
	switch {
	case l.num != named:
		return name{num: l.num}
	case l.end-l.start > len(l.text)+1: // in quotes
		return name{unescape(l.text), named}
	}
	return name{l.text, named}
}

// anonymous is the empty name, which stands for the next number.
var anonymous = name{num: named}

// plain returns the name without sigil or quotes.
func (n name) plain() string {
	if n.num == named {
		return n.text
	}
	return strconv.FormatInt(n.num, 10)
}

// spell returns the name as IR writes it.
func (n name) spell(sigil byte) string {
	if n.num == named && span(n.text, 0, digit) > 0 {
		return string(sigil) + QuoteString(n.text)
	}
	return string(sigil) + Quote(n.plain())
}

// describe spells the name for a message.
func (n name) describe(sigil byte) string { return excerpt(n.spell(sigil)) }

// A nameMap is a map from names. Its two halves have keys that Go hashes much faster than a struct.
// The zero value is empty and ready.
type nameMap[V any] struct {
	byText   map[string]V
	byNumber map[int64]V
}

func newNameMap[V any](size int) nameMap[V] { return nameMap[V]{byText: make(map[string]V, size)} }

func (m *nameMap[V]) len() int { return len(m.byText) + len(m.byNumber) }

func (m *nameMap[V]) get(n name) (v V, ok bool) {
	if n.num == named {
		v, ok = m.byText[n.text]
	} else {
		v, ok = m.byNumber[n.num]
	}
	return v, ok
}

// at returns the zero value for a name that is not there.
func (m *nameMap[V]) at(n name) V {
	v, _ := m.get(n)
	return v
}

// set reports whether the name is new.
func (m *nameMap[V]) set(n name, v V) (isNew bool) {
	before := m.len()
	if n.num == named {
		if m.byText == nil {
			m.byText = map[string]V{}
		}
		m.byText[n.text] = v
	} else {
		if m.byNumber == nil {
			m.byNumber = map[int64]V{}
		}
		m.byNumber[n.num] = v
	}
	return m.len() > before
}

func (m *nameMap[V]) all(yield func(name, V) bool) {
	for text, v := range m.byText {
		if !yield(name{text, named}, v) {
			return
		}
	}
	for num, v := range m.byNumber {
		if !yield(name{num: num}, v) {
			return
		}
	}
}

func (m *nameMap[V]) clear() {
	const small = 256
	if m.len() > small { // clearing takes as long as the map was ever large
		*m = nameMap[V]{}
	}
	clear(m.byText)
	clear(m.byNumber)
}
