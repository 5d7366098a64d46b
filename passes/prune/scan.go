package prune

import (
	"fmt"
	"strings"
)

const (
	spaces      = " \t\r\n\f\v"
	punctuation = ":;,"
)

// A scanner splits one line of a description into words and punctuation. After an error it yields no more tokens.
type scanner struct {
	file   string
	number int // of the line
	line   string

	token      string // empty at the end of the line
	start, end int    // of the token
	err        error
}

// startLine moves to the first token of the next line.
func (s *scanner) startLine(line string) {
	s.number++
	s.line, _, _ = strings.Cut(line, "#")
	s.end = 0
	s.next()
}

// next moves to the next token, and returns it.
func (s *scanner) next() string {
	rest := strings.TrimLeft(s.line[s.end:], spaces)
	length := strings.IndexAny(rest, spaces+punctuation)
	if length < 0 {
		length = len(rest)
	}
	s.start = len(s.line) - len(rest)
	s.end = min(s.start+max(length, 1), len(s.line))
	s.token = s.line[s.start:s.end]
	return s.token
}

// peek returns the token after this one.
func (s *scanner) peek() string {
	ahead := *s
	return ahead.next()
}

func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		column := min(s.start, len(strings.TrimRight(s.line, spaces))) + 1
		s.err = fmt.Errorf("%s:%d:%d: %s", s.file, s.number, column, fmt.Sprintf(format, args...))
	}
	s.token = ""
	s.end = len(s.line)
}

func (s *scanner) expected(what string) {
	if s.token == "" {
		s.failf("expected %s", what)
	} else {
		s.failf("expected %s, found %.40q", what, s.token)
	}
}
