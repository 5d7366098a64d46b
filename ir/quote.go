package ir

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// Quote returns a name as it is written after @ or %: in quotes if it needs them.
// A name of digits alone stands for a numbered value and stays bare.
func Quote(name string) string {
	if name == "" {
		return `""`
	}
	allowed := nameChar
	if isDigit(name[0]) {
		allowed = digit
	}
	if span(name, 0, allowed) == len(name) {
		return name
	}
	return QuoteString(name)
}

// QuoteString returns any bytes as an IR string, with its quotes.
func QuoteString(s string) string {
	out := make([]byte, 0, len(s)+2)
	out = append(out, '"')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// unescape decodes the text between the quotes of an IR string.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		n := escapeLen(s[i:])
		if n == 3 {
			out, _ = hex.AppendDecode(out, []byte(s[i+1:i+3])) // escapeLen checked the digits
		} else {
			out = append(out, s[i])
		}
		i += n
	}
	return string(out)
}

// unescapedLen is len(unescape(s)).
func unescapedLen(s string) (n int64) {
	for i := 0; i < len(s); i += escapeLen(s[i:]) {
		n++
	}
	return n
}

// escapeLen returns how many bytes at the start of s stand for one byte.
func escapeLen(s string) int {
	switch {
	case s[0] != '\\' || len(s) == 1:
		return 1
	case s[1] == '\\':
		return 2
	case len(s) > 2 && classes[s[1]]&classes[s[2]]&hexDigit != 0:
		return 3
	}
	return 1
}
