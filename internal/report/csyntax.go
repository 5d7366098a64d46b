package report

import (
	"regexp"
	"strings"
)

// This file knows just enough of C's syntax to tell comments, literals and statements apart.

// blank returns C or C++ text with spaces in place of each comment and quotes in place of each
// string or character literal. Line ends and all other bytes stay where they are:
//
//	f("a;b"); // why
//	f(""""");
func blank(text string) string {
	code := []byte(text)
	for i := 0; i < len(text); {
		size, filler := nextToken(text[i:])
		for k := i; filler != 0 && k < i+size; k++ {
			if code[k] != '\n' {
				code[k] = filler
			}
		}
		i += size
	}
	return string(code)
}

// nextToken returns the size of the token that text starts with, and the byte that blanks it, or 0.
func nextToken(text string) (size int, filler byte) {
	switch c := text[0]; {
	case strings.HasPrefix(text, "//"):
		return through(text, len("//"), "\n"), ' '
	case strings.HasPrefix(text, "/*"):
		return through(text, len("/*"), "*/"), ' '
	case c == '"' || c == '\'':
		return literalSize(text), '"'
	case !isWordByte(c):
		return 1, 0
	}
	size = wordSize(text)
	// In the raw string R"x(...)x", no quote but the last ends the literal.
	if text[size-1] == 'R' && strings.HasPrefix(text[size:], `"`) {
		if opening := rawOpening.FindStringSubmatch(text[size:]); opening != nil {
			return through(text, size+len(opening[0]), ")"+opening[1]+`"`), '"'
		}
	}
	return size, 0
}

var rawOpening = regexp.MustCompile(`^"([^\s()\\"]{0,16})\(`)

// through returns the size of text up to and with the first end that lies at or after from.
func through(text string, from int, end string) int {
	i := strings.Index(text[from:], end)
	if i < 0 {
		return len(text)
	}
	return from + i + len(end)
}

// literalSize ends a literal that is never closed at the end of its line, as in "#error don't".
func literalSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0], '\n':
			return i + 1
		}
	}
	return len(text)
}

// wordSize returns the size of a name or a number. A number may have quotes in it: 1'000.
func wordSize(text string) int {
	size := 0
	for size < len(text) && (isWordByte(text[size]) || text[size] == '\'' && isDigit(text[0])) {
		size++
	}
	return size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= 0x80
}

const statementEnds = ";{}"

// statementAt returns the tokens of the statement around the byte at, in text that blank made.
// It leaves out the lines of the preprocessor, which end with no semicolon.
func statementAt(code string, at int) []string {
	const reach = 4096 // bytes on each side, which bounds the cost in a generated table
	before := code[max(at-reach, 0):at]
	before = before[strings.LastIndexAny(before, statementEnds)+1:]
	after := code[at:min(at+reach, len(code))]
	if end := strings.IndexAny(after, statementEnds); end >= 0 {
		after = after[:end]
	}
	return codeToken.FindAllString(directive.ReplaceAllString(before+after, ""), -1)
}

var (
	directive = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
	codeToken = regexp.MustCompile(`[\pL\d_$]+|"+|->|[^\s\pZ]`)
)
