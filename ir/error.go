package ir

import (
	"fmt"
	"strings"
)

// An Error is a fault in the input. Lines and columns count from 1, columns in bytes.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// A fault is a panic that unwinds the parser. It never leaves the package: see [catch].
type fault struct {
	file    *File
	at      int
	message string
}

func (f *File) failf(at int, format string, args ...any) {
	panic(&fault{f, at, fmt.Sprintf(format, args...)})
}

// catch runs parse and returns the fault that stopped it, if any.
func catch(parse func()) (caught *fault) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *fault:
			caught = r
		default:
			panic(r)
		}
	}()
	parse()
	return nil
}

func (f *fault) locate() *Error {
	before := strings.TrimPrefix(f.file.Text[:f.at], byteOrderMark)
	column := len(before) - strings.LastIndexByte(before, '\n')
	return &Error{f.file.Name, strings.Count(before, "\n") + 1, column, f.message}
}

// excerpt makes a piece of the input fit for a message: short, and safe for a terminal.
func excerpt(s string) string {
	const most = 120
	if len(s) > most {
		s = s[:most] + "..."
	}
	quoted := fmt.Sprintf("%q", s)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// A lineCounter finds the lines of ascending offsets.
type lineCounter struct {
	at   int
	line int32
}

func (c *lineCounter) lineOf(text string, at int) int32 {
	c.line += int32(strings.Count(text[c.at:at], "\n"))
	c.at = at
	return c.line
}
