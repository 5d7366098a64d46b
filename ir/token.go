package ir

import "strings"

// This file has the steps by which the scanner and the parser consume tokens.

// peek returns the token after the current one.
func (l *lexer) peek() lexer {
	ahead := *l
	ahead.next()
	return ahead
}

func (l *lexer) is(word string) bool { return l.tok == tokWord && l.text == word }

func (l *lexer) accept(tok token) bool {
	if l.tok != tok {
		return false
	}
	l.next()
	return true
}

func (l *lexer) acceptWord(word string) bool { return l.is(word) && l.accept(tokWord) }

// expect passes over punctuation.
func (l *lexer) expect(tok token) {
	if l.tok != tok {
		l.expected("'" + string(rune(tok)) + "'")
	}
	l.next()
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.expected("'" + word + "'")
	}
}

// take passes over a token of the kind that what describes, and returns its text.
func (l *lexer) take(tok token, what string) string {
	text := l.text
	if !l.accept(tok) {
		l.expected(what)
	}
	return text
}

func (l *lexer) takeString() string { return unescape(l.take(tokString, "a string")) }

// takeCount reads an integer from 0 to most.
func (l *lexer) takeCount(most int64) int64 {
	n := l.num
	if l.tok == tokInt && (n < 0 || n > most) {
		l.file.failf(l.start, "%s is out of range", l.found())
	}
	l.take(tokInt, "an integer")
	return n
}

// more steps through a list whose opening bracket has been read. It reports whether an element
// follows the n before it, and passes over the comma or the closing bracket.
func (l *lexer) more(n int, closing token) bool {
	if l.accept(closing) {
		return false
	}
	if n > 0 && !l.accept(',') {
		l.expected("',' or '" + string(rune(closing)) + "'")
	}
	return true
}

// onNewLine reports whether a line ends before the token.
func (l *lexer) onNewLine() bool { return strings.ContainsAny(l.src[l.prevEnd:l.start], "\r\n") }

func (l *lexer) found() string { return excerpt(l.src[l.start:l.end]) }

func (l *lexer) expected(what string) {
	if l.tok == tokEOF {
		l.file.failf(l.prevEnd, "unexpected end of file, expected %s", what)
	}
	l.file.failf(l.start, "expected %s, found '%s'", what, l.found())
}

// opens reports whether the token is a bracket that skipGroup can pass over.
func (l *lexer) opens() bool { return l.tok == '(' || l.tok == '[' || l.tok == '{' }

// skip passes over one token, or one group in brackets.
func (l *lexer) skip() {
	switch {
	case l.opens():
		l.skipGroup(nil)
	case l.tok == tokEOF:
		l.expected("more")
	default:
		l.next()
	}
}

// skipGroup passes over a bracket, its match and all between, without making tokens of it.
// It calls node, if given, with the number and offset of each reference to a metadata node.
func (l *lexer) skipGroup(node func(id uint64, at int)) {
	stops := structural
	if node != nil {
		stops |= bang
	}
	s, depth := l.src, 0
	for i := l.start; i < len(s); i = seekClass(s, i, stops) {
		switch s[i] {
		case '(', '[', '{':
			depth++
			if depth > maxNesting {
				l.tooDeep(i)
			}
		case ')', ']', '}':
			depth--
			if depth == 0 {
				l.end = i + 1
				l.next()
				return
			}
		case '"':
			i = l.stringEnd(i) - 1
		case '!':
			if id, end := decimal(s, i+1); end > i+1 {
				node(id, i)
				i = end - 1
			}
		default:
			i = l.commentEnd(i) - 1
		}
		i++
	}
	l.file.failf(l.start, "unexpected end of file: this '%c' is never closed", s[l.start])
}

func (l *lexer) tooDeep(at int) { l.file.failf(at, "nested more than %d deep", maxNesting) }
