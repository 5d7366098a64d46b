package query

import (
	"fmt"
	"strconv"
	"strings"
)

// split cuts text at each byte for which cut is true, outside double quotes.
func split(text string, cut func(i int) bool) []string {
	var parts []string
	start, quoted := 0, false
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		}
		if !quoted && cut(i) {
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

// words splits a query at white space.
func words(query string) (found []string) {
	for _, word := range split(query, func(i int) bool { return query[i] <= ' ' }) {
		if word != "" {
			found = append(found, word)
		}
	}
	return found
}

// parts splits a name at its single colons; a pair is part of a C++ name.
func parts(name string) []string {
	return split(name, func(i int) bool {
		return name[i] == ':' && !strings.HasSuffix(name[:i], ":") && !strings.HasPrefix(name[i+1:], ":")
	})
}

func unquote(name string) string { return strings.ReplaceAll(name, `"`, "") }

// maxNumber bounds offsets and indices, so that sums of them cannot overflow.
const maxNumber = 1 << 40

func number(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && -maxNumber <= n && n <= maxNumber
}

// cutPosition takes a line or a column from the start of parts. It is 0 if there is none.
func cutPosition(parts []string) (position int, rest []string) {
	if len(parts) > 0 {
		if n, ok := number(parts[0]); ok && n > 0 {
			return int(n), parts[1:]
		}
	}
	return 0, parts
}

// cutNumbers separates the numbers at the end of a name from the parts before them.
func cutNumbers(parts []string) (rest []string, numbers []int64) {
	end := len(parts)
	for end > 0 {
		if _, ok := number(parts[end-1]); !ok {
			break
		}
		end--
	}
	for _, part := range parts[end:] {
		n, _ := number(part)
		numbers = append(numbers, n)
	}
	return parts[:end], numbers
}

// An expression is a variable or an IR value, and C's operators on it.
type expression struct {
	root    string // with its sigil, if it is a name of the IR
	steps   []step
	address bool // it began with &
}

// A step selects a member if it has a name, and else an element.
type step struct {
	member string
	index  int64
}

// parseExpression reads &**root.member->member[index].
func parseExpression(text string) (e expression, err error) {
	rest, address := strings.CutPrefix(text, "&")
	stars := len(rest) - len(strings.TrimLeft(rest, "*"))
	rest = rest[stars:]
	if strings.HasPrefix(rest, "%") || strings.HasPrefix(rest, "@") || strings.HasSuffix(rest, `"`) {
		return expression{root: rest, steps: make([]step, stars), address: address}, nil // dots belong to IR names
	}
	e.address = address
	e.root, rest = cutIdentifier(rest)
	for ok := e.root != ""; ok; {
		if rest == "" {
			e.steps = append(e.steps, make([]step, stars)...)
			return e, nil
		}
		var s step
		s, rest, ok = cutStep(rest)
		e.steps = append(e.steps, s)
	}
	return e, fmt.Errorf("cannot read %q: expected a name followed by .FIELD, ->FIELD or [INDEX]", text)
}

func cutStep(text string) (s step, rest string, ok bool) {
	if inner, found := strings.CutPrefix(text, "["); found {
		index, rest, closed := strings.Cut(inner, "]")
		s.index, ok = number(index)
		return s, rest, ok && closed
	}
	rest, ok = strings.CutPrefix(text, "->")
	if !ok {
		rest, ok = strings.CutPrefix(text, ".")
	}
	s.member, rest = cutIdentifier(rest)
	return s, rest, ok && s.member != ""
}

func cutIdentifier(text string) (identifier, rest string) {
	if end := strings.IndexAny(text, ".-[]"); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}
