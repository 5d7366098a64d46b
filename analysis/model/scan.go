package model

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A scanner yields the tokens of one entry's effects. After an error it yields only the end.
type scanner struct {
	file       *source
	token      string // "" at the end; a line break reads as ";"
	start, pos int    // where the token starts and ends
	end        int
	err        error
}

func (s *scanner) next() {
	rest := strings.TrimLeft(s.file.text[s.pos:s.end], " \t\r\f\v")
	if strings.HasPrefix(rest, "#") {
		comment, _, _ := strings.Cut(rest, "\n")
		rest = rest[len(comment):]
	}
	s.start = s.end - len(rest)
	s.pos = s.start + tokenLength(rest)
	s.token = s.file.text[s.start:s.pos]
	if s.token == "\n" {
		s.token = ";"
	}
}

// tokenLength measures a word, with its sigil if any, or else one character.
func tokenLength(text string) int {
	first, n := utf8.DecodeRuneInString(text)
	if isWord(first) || strings.ContainsRune("$@%", first) {
		return len(text) - len(strings.TrimLeftFunc(text[1:], isWord))
	}
	return n
}

func isWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '.'
}

// accept skips the token if it is the given keyword or mark.
func (s *scanner) accept(token string) bool {
	if !strings.EqualFold(s.token, token) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected(strconv.Quote(token))
	}
}

func (s *scanner) expected(what string) {
	if s.token == "" || s.token == ";" {
		s.fail("expected %s", what)
	} else {
		s.fail("expected %s, found %.40q", what, s.token)
	}
}

// fail records an error at the current token, unless there is one already.
func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = s.file.errorAt(s.start, fmt.Sprintf(format, args...))
	}
	s.token = ""
	s.pos = s.end
}
