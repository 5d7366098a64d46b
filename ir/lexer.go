package ir

import (
	"math"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A token is the kind of a lexeme. Punctuation stands for itself.
type token uint8

const (
	tokEOF     token = iota
	tokWord          // nounwind
	tokIntType       // i32
	tokInt           // -1, u0xFF
	tokFloat         // 1.0e+00, 0xK4000
	tokString        // "text"
	tokLabel         // entry:
	tokLocal         // %x
	tokGlobal        // @x
	tokComdat        // $x
	tokMetaID        // !1
	tokMeta          // !dbg
	tokGroup         // #1
	tokRecord        // #dbg_value
	tokDots          // ...
)

// named is the number of a name that is not a number.
const named = -1

// A lexer holds one token of a file. Copy it to look ahead.
type lexer struct {
	file *File
	src  string

	tok     token
	word    *keyword // never nil
	text    string   // of a word, name or string: no sigil or quotes, escapes intact
	num     int64    // of an integer, integer type or numbered name; 0 for the float +0
	start   int
	end     int
	prevEnd int // of the token before
}

// seek moves to the first token at or after an offset of file.
func (l *lexer) seek(file *File, at int) {
	l.file = file
	l.src = file.Text
	l.end = at
	l.next()
}

// next moves to the next token.
func (l *lexer) next() {
	s, i := l.src, l.end
	l.prevEnd = i
	l.word = &noKeyword
	for ; i < len(s); i++ {
		c := s[i]
		if c == ' ' {
			continue
		}
		l.start = i
		switch c {
		case '\n', '\r', '\t':
			continue
		case ';', '/':
			i = l.commentEnd(i) - 1
			continue
		case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':', '^':
			l.tok = token(c)
			l.end = i + 1
		case '%':
			l.scanName(tokLocal)
		case '@':
			l.scanName(tokGlobal)
		case '!':
			l.scanMeta()
		case '#':
			l.scanHash()
		case '"':
			l.scanString()
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			l.scanNumber()
		case '-', '+', '.', '$':
			l.scanRare()
		default:
			l.scanWord()
		}
		return
	}
	l.tok = tokEOF
	l.start = len(s)
	l.end = len(s)
}

// skipSpace makes the token end where the next one starts.
func (l *lexer) skipSpace() {
	for {
		switch l.byteAt(l.end) {
		case ' ', '\n', '\r', '\t':
			l.end++
		case ';', '/':
			l.end = l.commentEnd(l.end)
		default:
			return
		}
	}
}

// commentEnd returns the end of the comment that starts at i.
func (l *lexer) commentEnd(i int) int {
	s := l.src
	if s[i] == ';' {
		for i < len(s) && s[i] != '\n' && s[i] != '\r' {
			i++
		}
		return i
	}
	if !strings.HasPrefix(s[i:], "/*") {
		l.badChar(i)
	}
	n := strings.Index(s[i+2:], "*/")
	if n < 0 {
		l.file.failf(i, "unexpected end of file in a comment")
	}
	return i + n + 4
}

// stringEnd returns the end of the string that starts at i.
func (l *lexer) stringEnd(i int) int {
	n := strings.IndexByte(l.src[i+1:], '"')
	if n < 0 {
		l.file.failf(i, "unexpected end of file in a string")
	}
	return i + n + 2
}

func (l *lexer) badChar(i int) {
	l.file.failf(i, "unexpected character %q", l.src[i:i+1])
}

// byteAt returns 0 past the end.
func (l *lexer) byteAt(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// decimal reads the digits at s[i]. Their value saturates.
func decimal(s string, i int) (value uint64, end int) {
	for ; i < len(s) && isDigit(s[i]); i++ {
		d := uint64(s[i] - '0')
		if value >= math.MaxUint64/10 && value > (math.MaxUint64-d)/10 {
			return math.MaxUint64, span(s, i, digit)
		}
		value = value*10 + d
	}
	return value, i
}

// scanID reads the number of a value, node or attribute group, if one starts at i.
func (l *lexer) scanID(i int) bool {
	n, end := decimal(l.src, i)
	if n > math.MaxUint32 {
		l.file.failf(l.start, "number too large")
	}
	l.num = int64(n)
	l.text = l.src[i:end]
	l.end = end
	return end > i
}

func (l *lexer) scanName(tok token) {
	l.tok = tok
	i := l.start + 1
	if l.scanID(i) {
		return
	}
	l.num = named
	if l.byteAt(i) == '"' {
		l.end = l.stringEnd(i)
		l.text = l.src[i+1 : l.end-1]
		return
	}
	l.end = span(l.src, i, nameChar)
	l.text = l.src[i:l.end]
	if l.text == "" {
		l.file.failf(l.start, "expected a name after %c", l.src[l.start])
	}
}

func (l *lexer) scanMeta() {
	i := l.start + 1
	if l.scanID(i) {
		l.tok = tokMetaID
		return
	}
	end := span(l.src, i, nameChar)
	for l.byteAt(end) == '\\' {
		end = span(l.src, end+1, nameChar)
	}
	l.tok = tokMeta
	l.text = l.src[i:end]
	l.end = end
	if end == i {
		l.tok = '!'
	}
}

func (l *lexer) scanHash() {
	i := l.start + 1
	if l.scanID(i) {
		l.tok = tokGroup
		return
	}
	l.tok = tokRecord
	l.end = span(l.src, i, wordChar)
	l.text = l.src[i:l.end]
}

func (l *lexer) scanString() {
	l.tok = tokString
	l.end = l.stringEnd(l.start)
	l.text = l.src[l.start+1 : l.end-1]
	if l.byteAt(l.end) == ':' {
		l.tok = tokLabel
		l.num = named
		l.end++
	}
}

// scanLabel reads a label if the token is one. Its name runs at least up to i.
func (l *lexer) scanLabel(i int) bool {
	i = span(l.src, i, nameChar)
	if l.byteAt(i) != ':' {
		return false
	}
	if span(l.src, l.start, digit) == i {
		l.scanID(l.start)
	} else {
		l.num = named
		l.text = l.src[l.start:i]
	}
	l.tok = tokLabel
	l.end = i + 1
	return true
}

// continuesLabel reports whether the byte at i could be part of a label.
func (l *lexer) continuesLabel(i int) bool {
	c := l.byteAt(i)
	return c == ':' || classes[c]&nameChar != 0
}

func (l *lexer) scanWord() {
	s, i := l.src, l.start
	end := span(s, i, wordChar)
	if end == i {
		l.badChar(i)
	}
	if l.continuesLabel(end) && l.scanLabel(end) {
		return
	}
	text := s[i:end]
	l.text = text
	l.end = end
	if len(text) > 1 && isDigit(text[1]) {
		switch {
		case text[0] == 'i':
			bits, end := decimal(s, i+1)
			l.tok = tokIntType
			l.num = int64(min(bits, math.MaxInt32))
			l.end = end
			return
		case strings.HasPrefix(text, "u0x"), strings.HasPrefix(text, "s0x"):
			l.tok = tokInt
			l.num = wideInt(text, 64)
			return
		}
	}
	l.tok = tokWord
	l.word = keywords.slot(text)
	// Unknown attributes are passed over, so a file that was cut within a word would go unnoticed.
	if end == len(s) && l.word.text == "" && l.prevEnd > 0 {
		l.file.failf(i, "unexpected end of file in '%s'", excerpt(text))
	}
}

// scanRare reads what starts with a sign, a dot or a dollar.
func (l *lexer) scanRare() {
	switch c := l.src[l.start]; {
	case l.scanLabel(l.start):
	case c == '$':
		l.scanName(tokComdat)
	case strings.HasPrefix(l.src[l.start:], "..."):
		l.tok = tokDots
		l.end = l.start + 3
	case c != '.' && isDigit(l.byteAt(l.start+1)):
		l.scanNumber()
	default:
		l.badChar(l.start)
	}
}

// scanNumber reads an integer, which is exact in l.num up to 18 digits, or a float.
func (l *lexer) scanNumber() {
	s, i := l.src, l.start
	negative := s[i] == '-'
	if negative || s[i] == '+' {
		i++
	}
	n, end := decimal(s, i)
	if l.continuesLabel(end) {
		if s[l.start] != '+' && l.scanLabel(end) {
			return
		}
		if l.scanFloat(end) {
			return
		}
	}
	l.tok = tokInt
	l.text = s[l.start:end]
	l.num = int64(min(n, math.MaxInt64))
	l.end = end
	if negative {
		l.num = -l.num
	}
}

// scanFloat reads a float if the digits that end at i begin one.
func (l *lexer) scanFloat(i int) bool {
	s := l.src
	var significant string
	switch {
	case s[i] == '.':
		i = span(s, i+1, digit)
		significant = s[l.start:i]
		if l.byteAt(i) == 'e' || l.byteAt(i) == 'E' {
			i++
			if l.byteAt(i) == '+' || l.byteAt(i) == '-' {
				i++
			}
			i = span(s, i, digit)
		}
	case s[l.start:i+1] == "0x":
		i++
		if strings.IndexByte("KLMHR", l.byteAt(i)) >= 0 { // the format, if it is not double
			i++
		}
		significant = s[i:span(s, i, hexDigit)]
		i += len(significant)
	default:
		return false
	}
	l.tok = tokFloat
	l.end = i
	l.num = int64(len(strings.TrimLeft(significant, "+0."))) // 0 only for +0
	return true
}
